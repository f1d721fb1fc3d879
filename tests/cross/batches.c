/* Each item of a batch gets the bytes and the status of the single call, whatever its neighbours.
 */
#include <string.h>

#include "check.h"

enum { ITEMS = 21 };

static example examples[ITEMS];
static cross_key *keys[ITEMS];
static uint8_t digests[ITEMS][CROSS_MAX_DIGEST_BYTES];
static uint8_t signatures[ITEMS][CROSS_MAX_SIGNATURE_BYTES];
static cross_sign_item signing[ITEMS];
static cross_verify_item verifying[ITEMS];

static void reset_items(void)
{
    memset(signatures, 0, sizeof signatures);
    for (size_t i = 0; i < ITEMS; i++) {
        const size_t size = examples[i].set->signature_bytes;
        signing[i] = (cross_sign_item){keys[i], signatures[i], digests[i], examples[i].randomness,
                                       CROSS_ERROR_MEMORY};
        verifying[i] =
            (cross_verify_item){keys[i], signatures[i], size, digests[i], CROSS_ERROR_MEMORY};
    }
}

static int as_expected(size_t i)
{
    return memcmp(signatures[i], examples[i].signature, examples[i].set->signature_bytes) == 0;
}

static void check_size(size_t count)
{
    reset_items();
    CHECK_OK(cross_sign_batch(signing, count));
    CHECK_OK(cross_verify_batch(verifying, count));
    for (size_t i = 0; i < ITEMS; i++) {
        CHECK(as_expected(i) == (i < count));
        CHECK((signing[i].status == CROSS_OK) == (i < count));
        CHECK((verifying[i].status == CROSS_OK) == (i < count));
    }
}

static void check_signing_verdicts(void)
{
    cross_key *public_key = NULL;
    CHECK_OK(cross_key_from_public(&public_key, examples[1].set, examples[1].public_key,
                                   examples[1].set->public_key_bytes));
    reset_items();
    signing[1].key = public_key;
    signing[3].key = NULL;
    signing[4].randomness = NULL;
    signing[ITEMS - 1].signature = NULL;
    CHECK(cross_sign_batch(signing, ITEMS) == CROSS_ERROR_NO_SECRET);
    CHECK(cross_verify_batch(verifying, ITEMS) == CROSS_ERROR_SIGNATURE);
    for (size_t i = 0; i < ITEMS; i++) {
        const cross_status status = i == 1                     ? CROSS_ERROR_NO_SECRET
                                    : i == 3 || i == ITEMS - 1 ? CROSS_ERROR_ARGUMENT
                                                               : CROSS_OK;
        CHECK(signing[i].status == status && as_expected(i) == (status == CROSS_OK && i != 4));
        CHECK((verifying[i].status == CROSS_OK) == (status == CROSS_OK));
    }
    cross_key_free(public_key);
}

/* Every third item is spoilt, in one of five ways. */
static void check_verifying_verdicts(size_t first)
{
    reset_items();
    for (size_t i = 0; i < ITEMS; i++)
        memcpy(signatures[i], examples[i].signature, verifying[i].signature_length);
    for (size_t i = first, way = first; i < ITEMS; i += 3, way = (way + 1) % 5) {
        const size_t size = verifying[i].signature_length;
        if (way == 0)
            signatures[i][next_random() % size] ^= 4;
        if (way == 1)
            memset(signatures[i] + size - 8, 0xff, 8);
        if (way == 2)
            verifying[i].digest = digests[(i + 1) % ITEMS];
        if (way == 3)
            verifying[i].signature_length--;
        if (way == 4)
            verifying[i].signature = NULL;
    }
    const cross_status overall = cross_verify_batch(verifying, ITEMS);
    CHECK(overall == verifying[first].status);
    for (size_t i = 0; i < ITEMS; i++) {
        const cross_verify_item *it = &verifying[i];
        CHECK((it->status == CROSS_OK) == (i % 3 != first));
        CHECK(it->status ==
              cross_verify_digest(it->key, it->signature, it->signature_length, it->digest));
    }
}

int main(void)
{
    /* A run longer than the lanes, with one key of another back end in it, and then short runs. */
    for (size_t i = 0; i < ITEMS; i++) {
        const char *name = i < 12   ? "CROSSrsdpg128balanced"
                           : i < 17 ? "CROSSrsdp128fast"
                           : i < 20 ? "CROSSrsdpg192fast"
                                    : "CROSSrsdp128fast";
        const cross_key_options options = {.backend = i == 10 ? "portable" : NULL,
                                           .threads = i % 2 + 1,
                                           .parallel_for = run_backwards};
        examples[i] = make_example(cross_set_by_name(name));
        keys[i] = expand_example(&examples[i], &options);
        digest_of(examples[i].set, digests[i], examples[i].message, sizeof examples[i].message);
    }
    CHECK_OK(cross_sign_batch(NULL, 0));
    CHECK_OK(cross_verify_batch(NULL, 0));
    for (size_t count = 0; count <= 9; count++)
        check_size(count);
    check_size(ITEMS);
    check_signing_verdicts();
    for (size_t first = 0; first < 3; first++)
        check_verifying_verdicts(first);
    for (size_t i = 0; i < ITEMS; i++) {
        cross_key_free(keys[i]);
        free_example(&examples[i]);
    }
    return 0;
}
