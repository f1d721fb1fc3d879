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

# By set and board: the code, and the RAM and thousands of instructions of each operation, on the
# inputs of footprints.measure. These are the portable C of AWS-LC 5.16's copies, at -O3, which beat
# -O2. Those copies have no Keccak, so they were given our C one, and then our assembly.
LATTICE = {
    ("ML-KEM-768", "cortex-m4"): (
        ("mlkem-native, C", (11864, 789), (15032, 887), (16168, 1087)),
        ("mlkem-native, our assembly Keccak", (11780, 620), (14948, 713), (16084, 878)),
    ),
    ("ML-KEM-768", "rv32"): (
        ("mlkem-native, C", (11808, 848), (14944, 955), (16080, 1173)),
        ("mlkem-native, our assembly Keccak", (11792, 815), (14928, 920), (16064, 1132)),
    ),
    ("ML-DSA-44", "cortex-m4"): (
        ("mldsa-native, C", (28704, 1758), (48856, 7566), (26856, 1845)),
        ("mldsa-native, our assembly Keccak", (28620, 1352), (48772, 6580), (26772, 1454)),
    ),
    ("ML-DSA-44", "rv32"): (
        ("mldsa-native, C", (28688, 1997), (48832, 10435), (26832, 2189)),
        ("mldsa-native, our assembly Keccak", (28672, 1916), (48816, 10239), (26816, 2112)),
    ),
}
# As pqm4 publishes them, from a real Cortex-M4: stack, and thousands of cycles. Its signing is a
# mean over many messages, and all other rows are for one.
PQM4 = {
    "ML-KEM-768": (
        ("pqm4, small, in CYCLES", (2820, 644), (2860, 665), (2844, 714)),
        ("pqm4, fast, in CYCLES", (5396, 642), (6468, 659), (6452, 708)),
    ),
    "ML-DSA-44": (
        ("pqm4, small, in CYCLES", (4408, 1799), (5080, 12134), (2712, 3242)),
        ("pqm4, fast, in CYCLES", (38296, 1426), (44816, 3943), (8912, 1422)),
    ),
}
