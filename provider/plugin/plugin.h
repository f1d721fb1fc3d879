/* One scheme of a plan, for measuring only. It has either a library, or times. */
#ifndef PLUGIN_PLUGIN_H
#define PLUGIN_PLUGIN_H

#include "core/provider.h"
#include "library.h"
#include "scheme.h"

struct plugin {
    const char *name, *oid, *path;
    size_t code_point, public_size, secret_size, keygen_ns;
    size_t signature_size, sign_ns, verify_ns;
    size_t ciphertext_size, shared_size, encapsulate_ns, decapsulate_ns; /* 0 unless a KEM's */
    struct library library;
    struct scheme scheme; /* plugin_scheme, with the operations that this one has */
};

#define PLUGIN_OF(algorithm) ((const struct plugin *)(algorithm)->provider->settings.own)

bool made_up_keypair(const struct algorithm *algorithm, unsigned char *public_key);
bool made_up_sign(struct key *key, struct input input, uint8_t *signature, size_t *length);
bool made_up_verify(const struct key *key, struct bytes message, struct bytes signature);
bool made_up_encapsulate(const struct key *key, unsigned char *ciphertext, unsigned char *shared);
bool made_up_decapsulate(const struct key *key, const unsigned char *ciphertext,
                         unsigned char *shared);

#endif
