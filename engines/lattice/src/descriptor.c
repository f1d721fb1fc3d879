/* ML-KEM and ML-DSA under the contract. */
#include "mldsa.h"
#include "mlkem.h"
#include "native.h"

static engine_choice choice = {.work = WORK_ARITHMETIC, .variable = "LATTICE_BACKEND"};

static engine_status load(void **result, const engine_key *owner, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    (void)length;
    native_key *native = lattice_allocate(owner);
    if (native == NULL)
        return ENGINE_ERROR_MEMORY;
    const bool kem = is_kem(native->key.params);
    if (form == FROM_SEED)
        (kem ? mlkem_generate : mldsa_generate)(&native->key, bytes);
    if (form == FROM_SECRET && !(kem ? mlkem_load : mldsa_load)(&native->key, bytes)) {
        lattice_free(native);
        return ENGINE_ERROR_KEY;
    }
    lattice_publish(native);
    *result = native;
    return ENGINE_OK;
}

static const uint8_t *public_key(const void *native)
{
    return ((const native_key *)native)->key.public_key;
}

/* ML-KEM */

static engine_status kem_check_public(const engine_set *set, const uint8_t *bytes, size_t length)
{
    (void)length;
    const kem_kernels *kem = lattice_kem_for(engine_backend_chosen(&choice));
    return mlkem_check_public(set->parameters, kem, bytes) ? ENGINE_OK : ENGINE_ERROR_KEY;
}

static void kem_export(const void *native, uint8_t *secret_key)
{
    loan it;
    mlkem_export(lattice_borrow(&it, native), secret_key);
    lattice_return(&it);
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    loan it;
    lattice_key *key = lattice_borrow(&it, native);
    if (key == NULL)
        return ENGINE_ERROR_MEMORY;
    mlkem_encapsulate(key, ciphertext, shared_secret, randomness);
    lattice_return(&it);
    return ENGINE_OK;
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    loan it;
    mlkem_decapsulate(lattice_borrow(&it, native), shared_secret, ciphertext);
    lattice_return(&it);
    return ENGINE_OK;
}

/* The pairwise check of FIPS 203, 7.1: a trial with a random m. */
static engine_status kem_check(const void *native)
{
    uint8_t ciphertext[MAX_CIPHERTEXT_BYTES], secrets[3][SEED_BYTES];
    uint8_t *m = secrets[0], *sent = secrets[1], *received = secrets[2];
    engine_status status =
        engine_draw(&((const native_key *)native)->owner->options, m, SEED_BYTES);
    if (status == ENGINE_OK)
        status = encapsulate((void *)native, ciphertext, sent, m);
    if (status == ENGINE_OK)
        status = decapsulate((void *)native, received, ciphertext);
    /* Every key that was properly made passes. */
    if (status == ENGINE_OK && revealed(mask_if_different(sent, received, SEED_BYTES) != 0))
        status = ENGINE_ERROR_KEY;
    cthash_wipe(secrets, sizeof secrets);
    cthash_wipe(ciphertext, sizeof ciphertext);
    return status;
}

static const engine_operations kem_operations = {
    .choice = &choice,
    .check_public = kem_check_public,
    .load = load,
    .free = lattice_free,
    .public_key = public_key,
    .export_secret = kem_export,
    .check = kem_check,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

/* ML-DSA. Any public key is valid, and loading a secret key makes every check that there is. */

static void dsa_export(const void *native, uint8_t *secret_key)
{
    const lattice_key *key = &((const native_key *)native)->key;
    memcpy(secret_key, mldsa_encoded(key), key->params->secret_key_bytes);
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    static const uint8_t zeros[SEED_BYTES];
    const uint8_t *rnd = coins->randomness != NULL ? coins->randomness : zeros;
    return mldsa_sign(&((native_key *)native)->key, signature, message, rnd) ? ENGINE_OK
                                                                             : ENGINE_ERROR_FAULT;
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    (void)length;
    loan it;
    lattice_key *key = lattice_borrow(&it, native);
    if (key == NULL)
        return ENGINE_ERROR_MEMORY;
    const bool valid = mldsa_verify(key, signature, message);
    lattice_return(&it);
    return valid ? ENGINE_OK : ENGINE_ERROR_SIGNATURE;
}

static void digest_finish(cthash_sponge *sponge, const void *parameters, uint8_t *digest)
{
    (void)parameters;
    cthash_finish(sponge, SHAKE_SUFFIX);
    cthash_squeeze(sponge, digest, MU_BYTES);
}

/* Whoever only computes μ for another to sign never needs the matrix. */
static engine_status digest_start(cthash_sponge *sponge, const engine_key *key,
                                  const engine_message *message)
{
    _Static_assert(TR_BYTES == MU_BYTES, "tr ends as μ does");
    uint8_t computed[TR_BYTES];
    const uint8_t *tr = lattice_known_hash(key->native);
    if (tr == NULL) {
        cthash_init(sponge, key->backend->keccak, SHAKE256_RATE);
        cthash_absorb(sponge, key->public_key, key->public_length);
        digest_finish(sponge, NULL, computed);
        tr = computed;
    }
    cthash_init(sponge, key->backend->keccak, SHAKE256_RATE);
    mldsa_start_mu(sponge, tr, message);
    return ENGINE_OK;
}

static const engine_operations dsa_operations = {
    .choice = &choice,
    .load = load,
    .free = lattice_free,
    .public_key = public_key,
    .export_secret = dsa_export,
    .sign = sign,
    .verify = verify,
    .digest_start = digest_start,
    .digest_finish = digest_finish,
};

static bool set_at(engine_set *set, size_t index)
{
    if (index >= SET_COUNT)
        return false;
    const lattice_params *params = &lattice_sets[index];
    const bool kem = is_kem(params);
    const unsigned of_signatures =
        ENGINE_CONTEXT | ENGINE_PREHASH | ENGINE_UNENCODED | ENGINE_DETERMINISTIC | ENGINE_PIECES;
    *set = (engine_set){.kind = kem ? ENGINE_KEM : ENGINE_SIGNATURE,
                        .category = params->category,
                        .standing = ENGINE_STANDARD,
                        .features = kem ? 0 : of_signatures,
                        .public_key_bytes = params->public_key_bytes,
                        .secret_key_bytes = params->secret_key_bytes,
                        .seed_bytes = kem ? 2 * SEED_BYTES : SEED_BYTES,
                        .randomness_bytes = SEED_BYTES,
                        .signature_bytes = params->signature_bytes,
                        .digest_bytes = kem ? 0 : MU_BYTES,
                        .ciphertext_bytes = params->ciphertext_bytes,
                        .shared_secret_bytes = kem ? SEED_BYTES : 0,
                        .operations = kem ? &kem_operations : &dsa_operations,
                        .parameters = params};
    engine_name_set(set, params->name);
    return true;
}

const engine engine_lattice = {.set_at = set_at};
