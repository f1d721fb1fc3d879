set(CROSSTLS_MODULES_DIR "${CMAKE_INSTALL_LIBDIR}/ossl-modules"
    CACHE STRING "Where cross.so is installed (see `openssl version -m`)")

# Objects, so that the fuzzer can link what the module is made of.
add_library(cross_provider_objects OBJECT
    algorithm.c context.c der.c decoder.c encoder.c engine_native.c error.c key.c keygen.c
    keymgmt.c message.c provider.c signature.c tls.c)
set_target_properties(cross_provider_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(cross_provider_objects PRIVATE
    _GNU_SOURCE PROVIDER_VERSION="${PROJECT_VERSION}")
target_link_libraries(cross_provider_objects PUBLIC cross::static OpenSSL::Crypto)
if(TARGET OQS::oqs)
    target_sources(cross_provider_objects PRIVATE engine_liboqs.c stack.c)
    target_compile_definitions(cross_provider_objects PRIVATE PROVIDER_HAS_LIBOQS)
    target_link_libraries(cross_provider_objects PUBLIC OQS::oqs Threads::Threads)
endif()

add_library(cross_provider MODULE)
target_link_libraries(cross_provider PRIVATE cross_provider_objects)
target_link_options(cross_provider PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(cross_provider PROPERTIES
    PREFIX "" OUTPUT_NAME cross LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/modules"
    LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
install(TARGETS cross_provider LIBRARY DESTINATION "${CROSSTLS_MODULES_DIR}")
