/* Signatures pass both ways between liboqs and this engine.
 * Usage: exchange SET..., with liboqs's names. */
#include <oqs/oqs.h>

#include "example.h"

enum { UNAVAILABLE = 3 };

#ifdef OQS_ALLOW_STFL_KEY_AND_SIG_GEN
static OQS_STATUS store_nowhere(uint8_t *key, size_t length, void *context)
{
    (void)key;
    (void)length;
    (void)context;
    return OQS_SUCCESS;
}

static bool liboqs_accepts(const OQS_SIG_STFL *oqs, const example *it)
{
    return OQS_SIG_STFL_verify(oqs, it->message, sizeof it->message, it->signature,
                               it->params.signature_bytes, it->public_key) == OQS_SUCCESS;
}

static void exchange(const char *name)
{
    OQS_SIG_STFL *oqs = OQS_SIG_STFL_new(name);
    OQS_SIG_STFL_SECRET_KEY *key = OQS_SIG_STFL_SECRET_KEY_new(name);
    example it = make_example(name, NULL);
    CHECK(oqs != NULL && key != NULL);
    CHECK(oqs->length_public_key == it.params.public_key_bytes);
    CHECK(oqs->length_signature == it.params.signature_bytes);

    const uint64_t last = it.params.signatures - 1, indexes[] = {0, last / 3, last};
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        sign_example(&it, indexes[i]);
        CHECK(liboqs_accepts(oqs, &it));
        it.message[0] ^= 1;
        CHECK(!liboqs_accepts(oqs, &it));
    }

    OQS_SIG_STFL_SECRET_KEY_SET_store_cb(key, store_nowhere, &it);
    CHECK(OQS_SIG_STFL_keypair(oqs, it.public_key, key) == OQS_SUCCESS);
    for (unsigned i = 0; i < 2; i++) {
        size_t length = 0;
        CHECK(OQS_SIG_STFL_sign(oqs, it.signature, &length, it.message, sizeof it.message, key) ==
              OQS_SUCCESS);
        CHECK(length == it.params.signature_bytes);
        CHECK_OK(verify_example(&it));
    }
    free_example(&it);
    OQS_SIG_STFL_SECRET_KEY_free(key);
    OQS_SIG_STFL_free(oqs);
}

int main(int argc, char **argv)
{
    OQS_init();
    for (int i = 1; i < argc; i++)
        exchange(argv[i]);
    return 0;
}
#else
int main(void)
{
    return UNAVAILABLE;
}
#endif
