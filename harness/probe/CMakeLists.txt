find_package(Threads REQUIRED)

# All but the transport, of which each program adds one.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(probe_common OBJECT ${sources})
target_include_directories(probe_common PUBLIC .)
target_link_libraries(probe_common PUBLIC crosstls_evidence netem_common OpenSSL::SSL OpenSSL::Crypto Threads::Threads m)

add_executable(crosstls-probe tcp/client.c tcp/server.c)
target_link_libraries(crosstls-probe PRIVATE probe_common)

# A program of its own, so that nothing else needs ngtcp2, which is built on demand.
if(NGTCP2_PREFIX)
    add_executable(crosstls-probe-quic quic/client.c quic/endpoint.c quic/server.c)
    target_include_directories(crosstls-probe-quic SYSTEM PRIVATE "${NGTCP2_PREFIX}/include")
    target_link_libraries(crosstls-probe-quic PRIVATE
        "${NGTCP2_PREFIX}/lib/libngtcp2_crypto_ossl.a" "${NGTCP2_PREFIX}/lib/libngtcp2.a" probe_common)
endif()
