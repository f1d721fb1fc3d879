"""Other verifiers, as they were once measured on the same Cortex-M4, with the same compiler and
meter. Most were given the signature in addressable memory. They are quoted, and not built here."""

# By set: the code, its flash, its RAM, and millions of instructions for 256 KiB.
PEERS = {
    "HSS-H10/W4": (
        ("cisco/hash-sigs, -Os", 2640, 1376, 21.4),
        ("wolfSSL 5.9.4, C, -O2", 5288, 1356, 12.0),
    ),
    "XMSS-SHA2_10_256": (
        ("wolfSSL 5.9.4, small", 3664, 3616, 33.3),
        ("wolfSSL 5.9.4, C, -O2", 8832, 3668, 16.9),
    ),
    "SLH-DSA-SHA2-128s": (
        ("low-ram-sphincsplus, -Os", 3320, 1040, 33.4),
        ("slhdsa-c, -O2", 14440, 4184, 21.6),
        ("wolfSSL 5.9.4, C, -O2", 21448, 3084, 21.1),
    ),
    "SLH-DSA-SHAKE-128s": (
        ("slhdsa-c, -Os", 5352, 4016, 68.7),
        ("low-ram-sphincsplus, -Os", 6464, 1296, 67.0),
        ("pqm4's SPHINCS+", 10432, 1960, 42.6),
    ),
    "CROSSrsdp128balanced": (
        ("pqm4's pull request 397, least stack", 14296, 7976, 32.7),
        ("pqm4's pull request 397, balanced", 15848, 12304, 31.3),
    ),
}
BOARD = "cortex-m4"
