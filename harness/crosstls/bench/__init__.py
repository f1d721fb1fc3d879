"""`crosstls bench`: the speed of the engines, alone and in handshakes on loopback."""
