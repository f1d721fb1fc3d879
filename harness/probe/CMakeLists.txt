find_package(Threads REQUIRED)

add_executable(crosstls-probe
    client.c
    describe.c
    handshake.c
    inventory.c
    main.c
    net.c
    output.c
    server.c
    supervise.c
    tls.c)
target_compile_definitions(crosstls-probe PRIVATE _GNU_SOURCE)
target_link_libraries(crosstls-probe PRIVATE OpenSSL::SSL OpenSSL::Crypto Threads::Threads)
