add_executable(provider-api
    api/keys.c api/main.c api/safety.c api/signing.c api/support.c api/wiping.c)
target_compile_definitions(provider-api PRIVATE _GNU_SOURCE)
target_link_libraries(provider-api PRIVATE OpenSSL::Crypto Threads::Threads)

# test_fuzz.py links this with libFuzzer. Every build compiles it, so that the linters see it.
add_library(provider_fuzz_target OBJECT fuzz.c)
target_link_libraries(provider_fuzz_target PRIVATE OpenSSL::Crypto)

add_executable(provider-handshakes handshakes.c)
target_link_libraries(provider-handshakes PRIVATE OpenSSL::SSL)
