/* Changes a signature, one bit at a time, and prints how many changes were rejected.
 *
 * Usage: tampering SET STRIDE [streamed]
 * Changes every STRIDE-th byte, and always the ends of the tree padding and the spare packed bits.
 */
#include "check.h"
#include "params.h"

static size_t rejected;
static cross_status (*verify)(const example *it);

static void check_flip(example *it, size_t byte, size_t bit)
{
    it->signature[byte] ^= 1U << bit;
    CHECK(verify(it) == CROSS_ERROR_SIGNATURE);
    it->signature[byte] ^= 1U << bit;
    rejected++;
}

/* The padding is at the end of a field, where the bytes are zero. */
static void check_padding(example *it, size_t end)
{
    size_t start = end - 1;
    while (it->signature[start - 1] == 0)
        start--;
    check_flip(it, start, 0);
    check_flip(it, end - 1, 7);
}

static void check_scattered_edits(const example *it)
{
    const size_t length = it->set->signature_bytes;
    example edited = *it;
    edited.signature = memcpy(random_bytes(length), it->signature, length);
    for (size_t i = 0; i < 8; i++)
        fill_random(edited.signature + next_random() % (length - 1), 2);
    CHECK(verify(&edited) == CROSS_ERROR_SIGNATURE);
    free(edited.signature);
}

int main(int argc, char **argv)
{
    CHECK(argc == 3 || argc == 4);
    verify = argc == 4 ? verify_example_streamed : verify_example;
    const cross_set *set = cross_set_by_name(argv[1]);
    const size_t stride = strtoul(argv[2], NULL, 10);
    CHECK(set != NULL && stride > 0);
    const cross_params *params = params_of(set);
    const signature_layout at = cross_signature_layout(params);
    example it = make_example(set);

    for (size_t byte = 0; byte < set->signature_bytes; byte += stride)
        check_flip(&it, byte, next_random() % 8);
    check_padding(&it, at.proof);
    check_padding(&it, at.cmt1);
    for (size_t bit = 0; bit < 8; bit++) {
        check_flip(&it, at.responses + params->y_bytes - 1, bit);
        check_flip(&it, set->signature_bytes - 1, bit);
    }
    for (size_t byte = 0; byte < set->public_key_bytes; byte += 29) {
        it.public_key[byte] ^= 1;
        CHECK(verify(&it) != CROSS_OK);
        it.public_key[byte] ^= 1;
    }
    for (size_t trial = 0; trial < 4; trial++)
        check_scattered_edits(&it);
    CHECK_OK(verify(&it));
    free_example(&it);
    printf("%zu\n", rejected);
    return 0;
}
