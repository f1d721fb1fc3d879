/* Paths that no input reaches: using a key that another thread is completing, and a fault that
 * fails every attempt at signing. */
#include "../engines/check.h"
#include "mldsa.h"
#include "native.h"

static bool never(dsa_poly *z, const kem_poly *small, int32_t bound)
{
    (void)z, (void)small, (void)bound;
    return false;
}

static void use(const engine_set *set, const engine_key *secret, const engine_key *public)
{
    uint8_t out[5000], sent[32], received[32];
    const engine_message message = {.bytes = (const uint8_t *)"text", .length = 4};
    if (set->kind == ENGINE_KEM) {
        CHECK(!engine_encapsulate(public, out, sent));
        CHECK(!engine_decapsulate(secret, received, out, set->ciphertext_bytes));
        CHECK(memcmp(sent, received, sizeof sent) == 0);
    } else {
        CHECK(!engine_sign(secret, out, &message));
        CHECK(!engine_verify(public, out, set->signature_bytes, &message));
    }
}

static void fail_every_attempt(const engine_key *secret)
{
    uint8_t signature[5000];
    lattice_key *key = &((native_key *)engine_key_native(secret))->key;
    dsa_kernels faulty = *key->dsa;
    faulty.add_and_check = never;
    key->dsa = &faulty;
    CHECK(engine_sign(secret, signature, &(engine_message){0}) == ENGINE_ERROR_FAULT);
}

int main(void)
{
    for (size_t i = 0; i < SET_COUNT; i++) {
        engine_set set;
        engine_key *secret = NULL, *public = NULL;
        loan loans[2];
        CHECK(!engine_set_named(&set, lattice_sets[i].name, NULL));
        CHECK(!engine_generate(&secret, &set, NULL));
        CHECK(!engine_key_from_public(&public, &set, engine_key_public(secret, NULL),
                                      set.public_key_bytes, NULL));
        CHECK(lattice_borrow(&loans[0], engine_key_native(secret)) != NULL);
        CHECK(lattice_borrow(&loans[1], engine_key_native(public)) != NULL && loans[1].claimed);
        use(&set, secret, public);
        lattice_return(&loans[0]);
        lattice_return(&loans[1]);
        CHECK(lattice_known_hash(engine_key_native(public)) == NULL);
        use(&set, secret, public);
        CHECK(lattice_known_hash(engine_key_native(public)) != NULL);
        if (set.kind == ENGINE_SIGNATURE)
            fail_every_attempt(secret);
        engine_key_free(secret);
        engine_key_free(public);
    }
}
