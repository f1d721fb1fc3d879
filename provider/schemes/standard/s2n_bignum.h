/* X25519 from s2n-bignum, whose machine code is proved correct. Each function has two forms, for
 * different CPUs. Both clamp the scalar, and neither looks at the result. */
#ifndef PROVIDER_SCHEMES_STANDARD_S2N_BIGNUM_H
#define PROVIDER_SCHEMES_STANDARD_S2N_BIGNUM_H

#include <stdint.h>

enum { X25519_BYTES = 32 };

typedef void x25519_any_point(uint8_t *result, const uint8_t *scalar, const uint8_t *point);
typedef void x25519_base_point(uint8_t *result, const uint8_t *scalar);

struct x25519_code {
    x25519_any_point *any_point;
    x25519_base_point *base_point;
};

#if defined(S2N_BIGNUM) && defined(__x86_64__)
#include <cpuid.h>

/* These take words, which on x86-64 are the same bytes at any alignment. */
x25519_any_point curve25519_x25519, curve25519_x25519_alt;
x25519_base_point curve25519_x25519base, curve25519_x25519base_alt;

static inline struct x25519_code x25519_code_for_this_cpu(void)
{
    const unsigned needed = bit_BMI2 | bit_ADX;
    unsigned features = 0;
    unsigned unused = 0;

    if (__get_cpuid_count(7, 0, &unused, &features, &unused, &unused) &&
        (features & needed) == needed)
        return (struct x25519_code){curve25519_x25519, curve25519_x25519base};
    return (struct x25519_code){curve25519_x25519_alt, curve25519_x25519base_alt};
}
#elif defined(S2N_BIGNUM)
x25519_any_point curve25519_x25519_byte_alt;
x25519_base_point curve25519_x25519base_byte_alt;

/* Both forms run on every AArch64. This one is for fast multipliers, as in recent servers. */
static inline struct x25519_code x25519_code_for_this_cpu(void)
{
    return (struct x25519_code){curve25519_x25519_byte_alt, curve25519_x25519base_byte_alt};
}
#else
static inline struct x25519_code x25519_code_for_this_cpu(void)
{
    return (struct x25519_code){0};
}
#endif

#endif
