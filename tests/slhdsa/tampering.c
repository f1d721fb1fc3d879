/* Changes a bit in a signature's nodes, in the key and in the message. Prints how many it changed.
 *
 * Usage: tampering STRIDE SET...      takes every STRIDE-th node, and the last */
#include "example.h"

static size_t changes;

static void check_flip(const example *it, uint8_t *bytes, size_t length)
{
    const size_t bit = (size_t)(next_random() % (8 * length));
    bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    CHECK((changes++ % 8 ? stream_in(it, it->set->signature_bytes) : verify_example(it)) ==
          SLHDSA_ERROR_SIGNATURE);
    bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
}

static void check_set(const slhdsa_set *set, size_t stride)
{
    const size_t n = set->randomness_bytes;
    uint8_t text[32] = {0}, context[SLHDSA_MAX_CONTEXT_BYTES] = {0};
    example it = blank_example(set);
    it.message = (slhdsa_message){text, sizeof text, context, set->sphincs ? 0 : sizeof context,
                                  SLHDSA_PURE};
    CHECK_OK(derive_example(&it));
    CHECK_OK(sign_example(&it, NULL));
    for (size_t at = 0; at < set->signature_bytes; at += stride * n)
        check_flip(&it, it.signature + at, n);
    check_flip(&it, it.signature + set->signature_bytes - 1, 1);
    for (size_t at = 0; at < 2 * n; at += 7)
        check_flip(&it, it.public_key + at, 1);
    check_flip(&it, it.public_key + 2 * n - 1, 1);
    check_flip(&it, text, sizeof text);
    CHECK_OK(verify_example(&it));

    /* The same bytes, under the other standard, or in another role. */
    example other = it;
    other.message.context_length = 0;
    for (size_t i = 0; i < SLHDSA_SET_COUNT; i++) {
        other.set = slhdsa_set_at(i);
        if (other.set != set && other.set->signature_bytes == set->signature_bytes)
            CHECK(verify_example(&other) == SLHDSA_ERROR_SIGNATURE);
    }
    if (!set->sphincs) {
        check_flip(&it, context + sizeof context - 1, 1);
        it.message.encoding = SLHDSA_PREHASH_SHA2_256;
        CHECK(verify_example(&it) == SLHDSA_ERROR_SIGNATURE);
    }
    for (int byte = 0; byte <= 0xff; byte += 0xff) {
        memset(it.signature, byte, set->signature_bytes);
        CHECK(verify_example(&it) == SLHDSA_ERROR_SIGNATURE);
    }
    free_example(&it);
}

int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++)
        check_set(slhdsa_set_by_name(argv[i]), strtoul(argv[1], NULL, 10));
    printf("%zu\n", changes);
    return 0;
}
