/* SPHINCS+ with liboqs: each signs with a key that the other made, and the other verifies.
 *
 * Usage: liboqs NAME...     as liboqs spells them */
#include <oqs/oqs.h>

#include "example.h"

enum { NOT_IN_LIBOQS = 77 };

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) {
        OQS_SIG *theirs = OQS_SIG_new(argv[i]);
        if (theirs == NULL)
            return NOT_IN_LIBOQS;
        example it = blank_example(slhdsa_set_by_name(argv[i]));
        size_t length = it.set->signature_bytes;
        CHECK(theirs->length_signature == length);

        CHECK(OQS_SIG_keypair(theirs, it.public_key, it.secret_key) == OQS_SUCCESS);
        CHECK_OK(slhdsa_sign(it.set, it.signature, &it.message, it.secret_key,
                             theirs->length_secret_key));
        CHECK(OQS_SIG_verify(theirs, it.message.bytes, it.message.length, it.signature, length,
                             it.public_key) == OQS_SUCCESS);

        CHECK_OK(slhdsa_generate(it.set, it.public_key, it.secret_key));
        CHECK(OQS_SIG_sign(theirs, it.signature, &length, it.message.bytes, it.message.length,
                           it.secret_key) == OQS_SUCCESS);
        CHECK_OK(verify_example(&it));
        free_example(&it);
        OQS_SIG_free(theirs);
    }
    return 0;
}
