add_executable(provider-api
    api/background.c api/keys.c api/library.c api/main.c api/safety.c api/signing.c
    api/slhdsa.c api/source.c api/support.c api/wiping.c)
target_include_directories(provider-api PRIVATE ../../provider/include)
target_compile_definitions(provider-api PRIVATE _GNU_SOURCE)
target_link_libraries(provider-api PRIVATE OpenSSL::Crypto Threads::Threads)

# test_fuzz.py links this with libFuzzer. Every build compiles it, so that the linters see it.
add_library(provider_fuzz_target OBJECT fuzz.c)
target_link_libraries(provider_fuzz_target PRIVATE OpenSSL::Crypto)

add_executable(provider-loading loading.c)
target_link_libraries(provider-loading PRIVATE OpenSSL::Crypto Threads::Threads)

add_executable(provider-borrowed borrowed.c)
target_compile_definitions(provider-borrowed PRIVATE _GNU_SOURCE)
target_link_libraries(provider-borrowed PRIVATE OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(provider-borrowed PROPERTIES ENABLE_EXPORTS ON) # the module must meet its free

add_executable(provider-handshakes handshakes.c)
target_link_libraries(provider-handshakes PRIVATE OpenSSL::SSL)

if(TARGET OQS::oqs AND NOT FAKE_LIBOQS)
    # Only the linters need this here: see variant/CMakeLists.txt.
    add_library(provider_fake_liboqs OBJECT variant/fake_liboqs.c)
    target_link_libraries(provider_fake_liboqs PRIVATE OQS::oqs OpenSSL::Crypto)

    add_executable(provider-liboqs liboqs_tool.c)
    target_link_libraries(provider-liboqs PRIVATE OQS::oqs OpenSSL::Crypto Threads::Threads)
endif()

# test_schemes.py builds these into a copy of the provider. They are here for the linters.
add_library(provider_toy_scheme OBJECT variant/toy.c variant/toy_engine.c)
target_include_directories(provider_toy_scheme PRIVATE ../../provider)
target_link_libraries(provider_toy_scheme PRIVATE OpenSSL::Crypto $<TARGET_NAME_IF_EXISTS:cthash>)
set_target_properties(provider_toy_scheme PROPERTIES EXCLUDE_FROM_ALL ON)

add_executable(provider-sequences
    sequences/exchange.c sequences/files.c sequences/keys.c sequences/main.c sequences/signing.c
    sequences/world.c)
target_link_libraries(provider-sequences PRIVATE OpenSSL::Crypto)
