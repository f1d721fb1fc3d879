/* Runs every operation that the build's set has, and prints what each costs.
 *
 * It reads the files of host.c. With a "seed", it first makes its own keys, and from them its own
 * "public_key", "signature", "ciphertext" and "shared_secret", which replace the host's. It takes a
 * "context", hedges if there is a file "hedged", and checks no result if there is "unchecked". A
 * file that is named after a task has what it left on the stack. */
#include <crosstls/fixed.h>
#include <string.h>

#include "board.h"
#include "files.h"
#include "meter.h"

/* This program has no image, and keeps there what is no part of a task's cost. A size may be 0. */
typedef struct store {
    uint8_t seed[FIXED_SEED_BYTES + 1], randomness[FIXED_RANDOMNESS_BYTES + 1];
    uint8_t public_key[FIXED_PUBLIC_KEY_BYTES], secret_key[FIXED_SECRET_KEY_BYTES + 1];
    uint8_t ciphertext[FIXED_CIPHERTEXT_BYTES + 1], secrets[2][FIXED_SHARED_SECRET_BYTES + 1];
    _Alignas(uint64_t) uint8_t text[1 << 16];
    uint8_t context[ENGINE_MAX_CONTEXT_BYTES];
    uint8_t hedged;
    engine_message message;
    fixed_reader signature;
    uint8_t residue[];
} store;

static store *const it = (store *)flash_image;

static void run(const char *name, void (*task)(void *))
{
    save(name, it->residue, meter(name, task, NULL, it->residue));
}

#if FIXED_SEED_BYTES
static void make_keys(void *unused)
{
    (void)unused;
    require_ok(fixed_derive_keys(it->public_key, it->secret_key, it->seed));
}
#endif

#if FIXED_SIGNATURE_BYTES && FIXED_SEED_BYTES
static bool write_signature(void *unused, const uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(flash_signature + it->signature.length, bytes, length);
    it->signature.length += length;
    return true;
}

static void sign(void *unused)
{
    static const fixed_writer writer = {write_signature, NULL};
    (void)unused;
    it->signature.length = 0;
    require_ok((it->hedged ? fixed_sign : fixed_sign_unhedged)(it->secret_key, &writer,
                                                               &it->message, it->randomness));
}
#endif

#if FIXED_SIGNATURE_BYTES
static bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(bytes, flash_signature + offset, length);
    return true;
}

static void verify(void *unused)
{
    (void)unused;
    require_ok(fixed_verify(it->public_key, &it->signature, &it->message));
}

#if FIXED_EXPANDED_BYTES
static void verify_expanded(void *unused)
{
    (void)unused;
    require_ok(fixed_verify_expanded(it->public_key, flash_key, &it->signature, &it->message));
}
#endif

static void run_tasks(bool has_secret)
{
    it->hedged = (uint8_t)load("hedged", it->text, 1);
    it->message = (engine_message){it->text, .length = load("message", it->text, sizeof it->text)};
    it->message.context = it->context;
    it->message.context_length = load("context", it->context, sizeof it->context);
    it->signature = (fixed_reader){read_signature, NULL,
                                   load("signature", flash_signature, SIGNATURE_AREA_BYTES)};
#if FIXED_SEED_BYTES
    if (has_secret)
        run("sign", sign);
#endif
    if (has_secret)
        save("signature", flash_signature, it->signature.length);
    if (load("unchecked", it->context, 1) > 0)
        return;
    run("verify", verify);
#if FIXED_EXPANDED_BYTES
    require_ok(fixed_expand(flash_key, it->public_key));
    run("verify-expanded", verify_expanded);
#endif
}
#else
static void encapsulate(void *unused)
{
    (void)unused;
    require_ok(fixed_encapsulate(it->public_key, it->ciphertext, it->secrets[0], it->randomness));
}

static void decapsulate(void *unused)
{
    (void)unused;
    require_ok(fixed_decapsulate(it->secret_key, it->secrets[1], it->ciphertext));
}

static void run_tasks(bool has_secret)
{
    run("encapsulate", encapsulate);
    save("ciphertext", it->ciphertext, FIXED_CIPHERTEXT_BYTES);
    if (has_secret)
        run("decapsulate", decapsulate);
    save("shared_secret", it->secrets[has_secret], FIXED_SHARED_SECRET_BYTES);
    require(load("unchecked", it->context, 1) > 0 ||
                memcmp(it->secrets[0], it->secrets[has_secret], FIXED_SHARED_SECRET_BYTES) == 0,
            "the two sides have different secrets");
}
#endif

int main(void)
{
    const bool has_secret = load("seed", it->seed, FIXED_SEED_BYTES) > 0;
    load("randomness", it->randomness, FIXED_RANDOMNESS_BYTES);
    load("public_key", it->public_key, FIXED_PUBLIC_KEY_BYTES);
#if FIXED_SEED_BYTES
    if (has_secret)
        run("keygen", make_keys);
#endif
    save("public_key", it->public_key, FIXED_PUBLIC_KEY_BYTES);
    run_tasks(has_secret);
    return 0;
}
