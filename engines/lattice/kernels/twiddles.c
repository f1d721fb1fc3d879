/* The compiler works the tables out from ζ. */
#include "twiddles.h"

/* name##i is root^(2^i). */
#define SQUARES(name, root, q)                                                                     \
    name##0 = (root), name##1 = TIMES(name##0, name##0, q), name##2 = TIMES(name##1, name##1, q),  \
    name##3 = TIMES(name##2, name##2, q), name##4 = TIMES(name##3, name##3, q),                    \
    name##5 = TIMES(name##4, name##4, q), name##6 = TIMES(name##5, name##5, q),                    \
    name##7 = TIMES(name##6, name##6, q)

enum { SQUARES(KEM_ZETA, 17, KEM_Q), SQUARES(KEM_INVERSE, 1175, KEM_Q) };
enum { SQUARES(DSA_ZETA, 1753, DSA_Q), SQUARES(DSA_INVERSE, 731434, DSA_Q) };
_Static_assert(TIMES(KEM_ZETA0, KEM_INVERSE0, KEM_Q) == 1, "inverse of ζ");
_Static_assert(TIMES(DSA_ZETA0, DSA_INVERSE0, DSA_Q) == 1, "inverse of ζ");

/* 1/128; and 1/256, times the 2^32 that ML-DSA's `dot` divides by. */
enum { KEM_SCALE = 3303, DSA_SCALE = (1 << 24) % DSA_Q };

/* scale * root^brv(m), where brv reverses 8 bits. With 2m for m, it reverses 7. */
#define BIT(name, i, m) ((m) & (128 >> (i)) ? name##i : 1)
#define TWO_BITS(name, i, j, m, q, x) TIMES(TIMES(x, BIT(name, i, m), q), BIT(name, j, m), q)
#define POWER(name, m, q, scale)                                                                   \
    CENTRED(TWO_BITS(name, 0, 1, m, q,                                                             \
                     TWO_BITS(name, 2, 3, m, q,                                                    \
                              TWO_BITS(name, 4, 5, m, q, TWO_BITS(name, 6, 7, m, q, scale)))),     \
            q)

#define KEM_FORWARD(m) POWER(KEM_ZETA, 2 * (m), KEM_Q, 1)
#define KEM_BACKWARD(m) POWER(KEM_INVERSE, 2 * (m), KEM_Q, (m) < 2 ? KEM_SCALE : 1)
#define DSA_FORWARD(m) POWER(DSA_ZETA, m, DSA_Q, 1)
#define DSA_BACKWARD(m) POWER(DSA_INVERSE, m, DSA_Q, (m) < 2 ? DSA_SCALE : 1)

/* γ is ζ^(2 brv(i) + 1), so bit b of the pair's number i stands for ζ^(2^(7 - b)). */
#define GAMMA(i) POWER(KEM_ZETA, 128 | (i), KEM_Q, 1 << 16)

#define LIST_4(form, f, m) form(f(m)), form(f((m) + 1)), form(f((m) + 2)), form(f((m) + 3))
#define LIST_16(form, f, m)                                                                        \
    LIST_4(form, f, m), LIST_4(form, f, (m) + 4), LIST_4(form, f, (m) + 8),                        \
        LIST_4(form, f, (m) + 12)
#define LIST_64(form, f, m)                                                                        \
    LIST_16(form, f, m), LIST_16(form, f, (m) + 16), LIST_16(form, f, (m) + 32),                   \
        LIST_16(form, f, (m) + 48)
#define LIST_128(form, f, m) LIST_64(form, f, m), LIST_64(form, f, (m) + 64)
#define LIST_256(form, f) LIST_128(form, f, 0), LIST_128(form, f, 128)

#define DOUBLED(w) (int32_t)(0x10001U * (uint16_t)(w))
#define DOUBLED_QUOTIENT(w) DOUBLED(KEM_QUOTIENT(w))
#define PAIR(w) KEM_MONTGOMERY, w
#define PAIR_QUOTIENT(w) KEM_QUOTIENT(KEM_MONTGOMERY), KEM_QUOTIENT(w)

#ifdef CTHASH_HAVE_AVX512
#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define EIGHTS(form, f, m) TWICE(LIST_4(form, f, 8 * (m)), LIST_4(form, f, 8 * (m) + 4))
#define FOURS(form, f, m) TWICE(TWICE(LIST_4(form, f, 4 * (m))))
#define TWOS(form, f, m) TWICE(TWICE(TWICE(form(f(2 * (m))), form(f(2 * (m) + 1)))))
#define FROM(m, run, form, f)                                                                      \
    run(form, f, m), run(form, f, (m) + 1), run(form, f, (m) + 2), run(form, f, (m) + 3)
#define KEM_RUNS(run, form, f) FROM(4, run, form, f)
#define DSA_RUNS(run, form, f) FROM(8, run, form, f), FROM(12, run, form, f)
#define REPEATED(runs, form, f) runs(EIGHTS, form, f), runs(FOURS, form, f), runs(TWOS, form, f)
#else
#define REPEATED(runs, form, f)
#endif
#define KEM_ROW(form, f)                                                                           \
    {                                                                                              \
        LIST_128(form, f, 0), REPEATED(KEM_RUNS, form, f)                                          \
    }
#define DSA_ROW(form, f)                                                                           \
    {                                                                                              \
        LIST_256(form, f), REPEATED(DSA_RUNS, form, f)                                             \
    }

TABLE(lattice_kem_forward, N / 2) = {KEM_ROW(DOUBLED, KEM_FORWARD),
                                     KEM_ROW(DOUBLED_QUOTIENT, KEM_FORWARD)};
TABLE(lattice_kem_inverse, N / 2) = {KEM_ROW(DOUBLED, KEM_BACKWARD),
                                     KEM_ROW(DOUBLED_QUOTIENT, KEM_BACKWARD)};
TABLE(lattice_dsa_forward, N) = {DSA_ROW(+, DSA_FORWARD), DSA_ROW(DSA_QUOTIENT, DSA_FORWARD)};
TABLE(lattice_dsa_inverse, N) = {DSA_ROW(+, DSA_BACKWARD), DSA_ROW(DSA_QUOTIENT, DSA_BACKWARD)};
const kem_poly lattice_kem_gammas[2] = {{{LIST_128(PAIR, GAMMA, 0)}},
                                        {{LIST_128(PAIR_QUOTIENT, GAMMA, 0)}}};
