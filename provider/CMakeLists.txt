set(CROSSTLS_MODULES_DIR "${CMAKE_INSTALL_LIBDIR}/ossl-modules"
    CACHE STRING "Where cross.so is installed (see `openssl version -m`)")

# Listed by folder, so that a new scheme is one new file.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c operations/*.c schemes/*.c)
if(TARGET OQS::oqs)
    list(FILTER sources EXCLUDE REGEX "/liboqs/absent\\.c$")
else()
    list(FILTER sources EXCLUDE REGEX "/schemes/liboqs/[^/]*$")
    list(APPEND sources schemes/liboqs/absent.c)
endif()

add_library(cross_provider MODULE ${sources})
target_include_directories(cross_provider PRIVATE .)
target_compile_definitions(cross_provider PRIVATE _GNU_SOURCE PROVIDER_VERSION="${PROJECT_VERSION}")
# One source serves 3.5 and later, which deprecate calls that 3.5 has no other form of.
target_compile_definitions(cross_provider PRIVATE OPENSSL_API_COMPAT=30500)
target_link_libraries(cross_provider PRIVATE
    crosstls::static cross::static slhdsa::static stateful::static
    $<TARGET_NAME_IF_EXISTS:OQS::oqs> OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(cross_provider PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
if(TARGET OQS::oqs) # See schemes/liboqs/call.c.
    target_link_options(cross_provider PRIVATE "LINKER:--wrap=free")
endif()
set(S2N_BIGNUM "" CACHE PATH "What scripts/s2n-bignum.sh prints, for `accelerate = X25519`")
if(S2N_BIGNUM)
    enable_language(ASM)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
        set(curve arm/curve25519/curve25519_x25519)
        set(forms _byte_alt base_byte_alt)
    else()
        set(curve x86_att/curve25519/curve25519_x25519)
        set(forms "" _alt base base_alt)
    endif()
    foreach(form IN LISTS forms)
        target_sources(cross_provider PRIVATE "${S2N_BIGNUM}/${curve}${form}.S")
    endforeach()
    target_include_directories(cross_provider PRIVATE "${S2N_BIGNUM}/include")
    target_compile_definitions(cross_provider PRIVATE S2N_BIGNUM S2N_BN_HIDE_SYMBOLS)
endif()
set_target_properties(cross_provider PROPERTIES
    PREFIX "" OUTPUT_NAME cross LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/modules"
    LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
install(TARGETS cross_provider LIBRARY DESTINATION "${CROSSTLS_MODULES_DIR}")
install(FILES include/cross_provider.h TYPE INCLUDE)

add_subdirectory(keys)

# For measure/accelerate.sh.
add_executable(accelerated-handshakes EXCLUDE_FROM_ALL measure/handshakes.c)
target_link_libraries(accelerated-handshakes PRIVATE OpenSSL::SSL)
