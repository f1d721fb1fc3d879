/* Batches of every size, with mixed keys, sets and faults, against the single call on each back
 * end. Prints the number of pairs of a set and a back end.
 *
 * Usage: batch SET... */
#include "example.h"

enum { SIGNERS = 3, SIGNATURES = 7, MOST = 35, FAULTS = 8 };

typedef struct signed_set {
    example signers[SIGNERS];
    uint8_t *signatures[SIGNATURES];
    uint8_t texts[SIGNATURES][9];
} signed_set;

static slhdsa_message message_of(const signed_set *it, size_t which)
{
    return (slhdsa_message){it->texts[which], sizeof *it->texts - which, it->texts[0],
                            it->signers->set->sphincs ? 0 : which, SLHDSA_PURE};
}

static void sign_all(signed_set *it, const slhdsa_set *set)
{
    for (size_t i = 0; i < SIGNERS; i++) {
        it->signers[i] = blank_example(set);
        CHECK_OK(derive_example(&it->signers[i]));
    }
    for (size_t i = 0; i < SIGNATURES; i++)
        memset(it->texts[i], (int)i, sizeof *it->texts);
    for (size_t i = 0; i < SIGNATURES; i++) {
        example signer = it->signers[i % SIGNERS];
        signer.signature = it->signatures[i] = random_bytes(set->signature_bytes);
        signer.message = message_of(it, i);
        CHECK_OK(sign_example(&signer, NULL));
    }
}

/* Spoils the item in one of FAULTS ways, and returns the status that it must get. */
static slhdsa_status spoil(slhdsa_verify_item *item, size_t fault, uint8_t *copy,
                           const slhdsa_key *stranger)
{
    const size_t length = item->signature_length;
    const size_t places[] = {0, length / 9, length / 2, length - 1};
    if (fault < 4) {
        item->signature = memcpy(copy, item->signature, length);
        copy[places[fault]] ^= 4;
    } else if (fault == 4) {
        item->key = stranger;
    } else if (fault == 5) {
        item->message.length--;
    } else if (fault == 6) {
        item->signature_length--;
        return SLHDSA_ERROR_SIGNATURE_LENGTH;
    } else {
        item->key = NULL;
        return SLHDSA_ERROR_ARGUMENT;
    }
    return SLHDSA_ERROR_SIGNATURE;
}

static void check_batches(const signed_set *it, const char *backend, slhdsa_verify_item other)
{
    const slhdsa_set *set = it->signers->set;
    static const size_t sizes[] = {1, 2, 3, 7, 8, 15, 16, 17, MOST};
    static uint8_t copies[MOST][SLHDSA_MAX_SIGNATURE_BYTES];
    slhdsa_key *keys[SIGNERS];
    for (size_t i = 0; i < SIGNERS; i++)
        CHECK_OK(slhdsa_key_from_public(&keys[i], set, it->signers[i].public_key,
                                        set->public_key_bytes,
                                        &(slhdsa_key_options){.backend = backend}));
    for (size_t turn = 0, faults = 0; turn < sizeof sizes / sizeof *sizes; turn++) {
        const size_t count = sizes[turn];
        slhdsa_verify_item items[MOST];
        slhdsa_status expected[MOST] = {SLHDSA_OK}, first = SLHDSA_OK;
        for (size_t i = 0; i < count; i++) {
            const size_t which = (i + turn) % SIGNATURES;
            items[i] = (slhdsa_verify_item){keys[which % SIGNERS], it->signatures[which],
                                            set->signature_bytes, message_of(it, which),
                                            SLHDSA_ERROR_FAULT};
            if (i == 20)
                items[i] = other;
            else if (turn % 2 == 0 && i % 3 == 1)
                expected[i] =
                    spoil(&items[i], faults++ % FAULTS, copies[i], keys[(which + 1) % SIGNERS]);
            first = first == SLHDSA_OK ? expected[i] : first;
        }
        CHECK(slhdsa_verify_batch(items, count) == first);
        for (size_t i = 0; i < count; i++)
            CHECK(items[i].status == expected[i]);
    }
    for (size_t i = 0; i < SIGNERS; i++)
        slhdsa_key_free(keys[i]);
}

int main(int argc, char **argv)
{
    CHECK_OK(slhdsa_verify_batch(NULL, 0));
    CHECK(slhdsa_verify_batch(NULL, 1) == SLHDSA_ERROR_ARGUMENT);
    example other = signed_example(slhdsa_set_by_name("SLH-DSA-SHAKE-192f"));
    slhdsa_key *key = key_of(&other, NULL);
    const slhdsa_verify_item of_another_set = {key, other.signature, other.set->signature_bytes,
                                               other.message, SLHDSA_OK};
    size_t checked = 0;
    for (int i = 1; i < argc; i++) {
        signed_set it;
        sign_all(&it, slhdsa_set_by_name(argv[i]));
        for (size_t at = 0; slhdsa_backend_at(at) != NULL; at++, checked++)
            check_batches(&it, slhdsa_backend_at(at), of_another_set);
        for (size_t at = 0; at < SIGNATURES; at++)
            free(it.signatures[at]);
        for (size_t at = 0; at < SIGNERS; at++)
            free_example(&it.signers[at]);
    }
    slhdsa_key_free(key);
    free_example(&other);
    printf("%zu\n", checked);
    return 0;
}
