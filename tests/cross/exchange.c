/* Exchanges keys and signatures with liboqs, both ways. Prints the name of each set that it did. */
#include <oqs/oqs.h>
#include <string.h>

#include "check.h"

static void exchange(const cross_set *set, const OQS_SIG *theirs)
{
    example it = make_example(set);
    size_t length = set->signature_bytes;
    CHECK(OQS_SIG_verify(theirs, it.message, sizeof it.message, it.signature, length,
                         it.public_key) == OQS_SUCCESS);

    uint8_t derived[CROSS_MAX_PUBLIC_KEY_BYTES];
    CHECK(OQS_SIG_keypair(theirs, it.public_key, it.secret_key) == OQS_SUCCESS);
    CHECK_OK(cross_derive_public_key(set, derived, it.secret_key, theirs->length_secret_key));
    CHECK(memcmp(derived, it.public_key, theirs->length_public_key) == 0);
    CHECK(OQS_SIG_sign(theirs, it.signature, &length, it.message, sizeof it.message,
                       it.secret_key) == OQS_SUCCESS);
    CHECK(length == set->signature_bytes);
    CHECK_OK(verify_example(&it));

    it.message[0] ^= 1;
    CHECK(verify_example(&it) == CROSS_ERROR_SIGNATURE);
    free_example(&it);
}

int main(void)
{
    OQS_init();
    for (int i = 0; i < OQS_SIG_alg_count(); i++) {
        const char *name = OQS_SIG_alg_identifier((size_t)i);
        const cross_set *set = cross_set_by_name(name);
        if (set == NULL)
            continue;
        OQS_SIG *theirs = OQS_SIG_new(name);
        CHECK(theirs != NULL);
        for (int trial = 0; trial < 4; trial++)
            exchange(set, theirs);
        OQS_SIG_free(theirs);
        puts(set->name);
    }
    return 0;
}
