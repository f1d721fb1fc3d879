/* FIPS 205, table 2: n, d, h', a and k. */
#ifndef SLHDSA_ROWS_H
#define SLHDSA_ROWS_H

#define SLHDSA_ROW_128s 16, 7, 9, 12, 14
#define SLHDSA_ROW_128f 16, 22, 3, 6, 33
#define SLHDSA_ROW_192s 24, 7, 9, 14, 17
#define SLHDSA_ROW_192f 24, 22, 3, 8, 33
#define SLHDSA_ROW_256s 32, 8, 8, 14, 22
#define SLHDSA_ROW_256f 32, 17, 4, 9, 35

#define SLHDSA_SIGNATURE_BYTES(n, d, h, a, k)                                                      \
    ((n) * (1 + (k) * (1 + (a)) + (d) * (2 * (n) + 3 + (h))))

#endif
