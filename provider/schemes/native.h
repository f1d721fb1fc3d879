/* Any engine's signatures and KEMs, through crosstls/engine.h.
 *
 * A row under `native_scheme` names a set, and needs no code. A family that presents its sets in
 * its own way opens the row here, and then changes that row's copy of the scheme. */
#ifndef PROVIDER_SCHEMES_NATIVE_H
#define PROVIDER_SCHEMES_NATIVE_H

#include "scheme.h"

#include <crosstls/engine.h>

extern const struct scheme native_scheme;

enum { NATIVE_OPTIONS = 5 };

/* A row's `detail`. A key's `state` is its engine_key.
 *
 * If the row's least length of a secret key is that of a seed, a key may hold its seed instead. */
struct native {
    struct scheme scheme;
    struct digester digester;
    OSSL_PARAM signature_options[NATIVE_OPTIONS + 1];
    engine_set set;
    engine_options options;
    engine_encoding digest_encoding; /* of what the digester gives */
    const char *bad_key;             /* optional: what ENGINE_ERROR_KEY means */
    const char *cannot_mask;         /* with the option `masked`: why a set may refuse it */
    bool ignores_unused_context;     /* as with an unencoded message, which otherwise refuses one */
};

static inline struct native *native_of(const struct algorithm *algorithm)
{
    return algorithm->detail;
}

/* NULL if no engine has the set. `hidden` has the engine_features that the row does without. */
struct native *native_open(struct algorithm *algorithm, const char *name, unsigned hidden);
/* The same, for a part of a composite or a hybrid, whose secret key has one form only. */
bool native_open_part(struct algorithm *algorithm, const char *name, bool secret_is_seed);

/* engines.c: the scheme that the settings put in the place of a set's engine, or NULL. */
const struct scheme *engines_stock_scheme(const struct provider *provider, const char *name);

/* What any engine borrows: OpenSSL's secure heap, and the pool. They ignore their context. */
void *native_allocate_secret(void *algorithm, size_t length);
void native_free_secret(void *algorithm, void *memory, size_t length);
engine_parallel_for native_spread;

/* Functions of the scheme, for a family's own to call. */
bool native_accepts(const struct algorithm *algorithm, const OSSL_PARAM *option);
bool native_prepare(struct key *key);
bool native_check(struct key *key);
bool native_sign(struct key *key, struct input input, uint8_t *signature, size_t *length);

/* Fills a key that has room for its secret half, which may be where `seed` is. */
bool native_derive(struct key *key, const uint8_t *seed);
/* What the caller's options ask for. */
engine_signing native_signing(struct input input);
bool native_sign_with(struct key *key, struct input input, engine_signing how, uint8_t *signature,
                      size_t *length);

#endif
