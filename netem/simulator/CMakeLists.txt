add_executable(crosstls-simulate
    cubic.c main.c path.c quic.c script.c tcp.c tcp_receiver.c tcp_sender.c)
target_link_libraries(crosstls-simulate PRIVATE netem_common)
