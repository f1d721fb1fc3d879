#include "peer.h"

#define KEM(title, level, public, secret, ciphertext)                                              \
    {                                                                                              \
        title, .kind = ENGINE_KEM, .category = (level), .public_key_bytes = (public),              \
               .secret_key_bytes = (secret), .seed_bytes = 64, .randomness_bytes = 32,             \
               .ciphertext_bytes = (ciphertext), .shared_secret_bytes = 32,                        \
               .operations = &peer_kem                                                             \
    }
#define SIGNATURE(title, level, public, secret, signature)                                         \
    {                                                                                              \
        title, .category = (level), .features = ENGINE_CONTEXT | ENGINE_DETERMINISTIC,             \
               .public_key_bytes = (public), .secret_key_bytes = (secret), .seed_bytes = 32,       \
               .randomness_bytes = 32, .signature_bytes = (signature),                             \
               .operations = &peer_signature                                                       \
    }

static const engine_set sets[] = {
    KEM("ML-KEM-512", 1, 800, 1632, 768),        KEM("ML-KEM-768", 3, 1184, 2400, 1088),
    KEM("ML-KEM-1024", 5, 1568, 3168, 1568),     SIGNATURE("ML-DSA-44", 2, 1312, 2560, 2420),
    SIGNATURE("ML-DSA-65", 3, 1952, 4032, 3309), SIGNATURE("ML-DSA-87", 5, 2592, 4896, 4627),
};

static bool set_at(engine_set *set, size_t index)
{
    if (index >= sizeof sets / sizeof *sets)
        return false;
    *set = sets[index];
    set->engine = PEER_NAME;
    set->parameters = &sets[index];
    return true;
}

/* The contract wants one, but a peer's instructions are settled when it is built. */
engine_choice peer_choice = {.work = WORK_ARITHMETIC};

__attribute__((visibility("default"))) const engine engine_peer = {.set_at = set_at};
