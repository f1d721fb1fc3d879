add_executable(crosstls-simulate
    cubic.c main.c path.c quic.c script.c tcp.c tcp_receiver.c tcp_sender.c)
