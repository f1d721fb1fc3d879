/* A changed bit or a wrong length is never accepted. The setting is a stride: one byte in so many
 * is changed, and the last. Prints how many changes of the signature or ciphertext it tried. */
#include "checks.h"

static void check_rejected(const example *it, const engine_key *key)
{
    const engine_status status = verdict(it, key, it->output, it->output_bytes);
    CHECK(status == ENGINE_ERROR_SIGNATURE || (is_kem(it) && status == ENGINE_ERROR_CIPHERTEXT));
}

static void check_output(const example *it)
{
    check_rejected(it, it->key);
}

static void check_public_key(const example *it)
{
    example other = *it;
    const engine_status status = take_step(&other, LOAD_PUBLIC);
    CHECK(status == ENGINE_OK || status == ENGINE_ERROR_KEY || status == ENGINE_ERROR_KEY_LENGTH);
    if (status == ENGINE_OK)
        check_rejected(it, other.key);
    drop_key(&other);
}

static size_t flip_bits(const example *it, uint8_t *bytes, size_t length, size_t stride,
                        void (*check)(const example *))
{
    size_t count = 0;
    for (size_t next = 0; next < length - 1 + stride; next += stride, count++) {
        const size_t at = MIN(next, length - 1);
        const uint8_t bit = (uint8_t)(1 << next_random() % 8);
        bytes[at] ^= bit;
        check(it);
        bytes[at] ^= bit;
    }
    return count;
}

void check_tampering(const char *setting, const char *set)
{
    const size_t stride = strtoul(setting, NULL, 10);
    example it = make_example(set);
    const size_t length = it.output_bytes, key_bytes = it.set.public_key_bytes;
    printf("%zu %zu\n", flip_bits(&it, it.output, length, stride, check_output), length);
    if (!is_kem(&it)) {
        flip_bits(&it, it.text, TEXT_BYTES, MAX(stride, 61U), check_output);
        flip_bits(&it, it.public_key, key_bytes, MIN(stride, key_bytes / 8 + 1), check_public_key);
    }
    const size_t wrong[] = {0, 1, length - 1, length + 1};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        uint8_t *copy = resized(it.output, length, wrong[i]);
        REFUSED(verdict(&it, it.key, copy, wrong[i]), LENGTH);
        free(copy);
    }
    CHECK_OK(verdict(&it, it.key, it.output, length));
    for (int byte = 0; byte <= 0xff; byte += 0xff) {
        memset(it.output, byte, length);
        check_output(&it);
    }
    free_example(&it);
}
