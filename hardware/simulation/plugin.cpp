// NIST's signature API, which makes the core a plug-in scheme for the harness. The core makes keys
// and signs, and libcross verifies, so every handshake checks one against the other.
// The build defines SET, the core's parameter.
#include <unistd.h>

#include <cstring>
#include <mutex>

#include <cross.h>

#include "core.h"

namespace
{
// Those of category 5, with room to spare for a key pair.
enum { MOST_RANDOM_BYTES = 96, MOST_KEY_BYTES = 256 };

// There is one core, so the harness's threads take turns.
bool run(Operation operation, size_t random_bytes)
{
    static std::mutex turn;
    const std::lock_guard<std::mutex> lock(turn);
    static void *const core = cross_rtl_new();

    uint8_t randomness[MOST_RANDOM_BYTES];
    operation.randomness = {randomness, random_bytes};
    const bool done =
        getentropy(randomness, random_bytes) == 0 && cross_rtl_run(core, &operation) == 0;
    cross_wipe(randomness, sizeof randomness);
    return done;
}
} // namespace

EXPORT int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    const cross_set *set = cross_set_at(SET);
    uint8_t keys[MOST_KEY_BYTES];
    Operation operation{};
    operation.command = GENERATE;
    operation.output = keys;
    operation.output_room = sizeof keys;
    const bool done = run(operation, set->secret_key_bytes);
    if (done) {
        std::memcpy(pk, keys, set->public_key_bytes);
        std::memcpy(sk, keys + set->public_key_bytes, set->secret_key_bytes);
    }
    cross_wipe(keys, sizeof keys);
    return done ? 0 : -1;
}

EXPORT int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                       unsigned long long mlen, const unsigned char *sk)
{
    const cross_set *set = cross_set_at(SET);
    std::memmove(sm, m, mlen);
    Operation operation{};
    operation.command = SIGN;
    operation.packets[0] = {sk, set->secret_key_bytes};
    operation.packets[1] = {sm, mlen};
    operation.packet_count = 2;
    operation.output = sm + mlen;
    operation.output_room = set->signature_bytes;
    if (!run(operation, set->randomness_bytes))
        return -1;
    *smlen = mlen + set->signature_bytes;
    return 0;
}

EXPORT int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                            unsigned long long smlen, const unsigned char *pk)
{
    const cross_set *set = cross_set_at(SET);
    if (smlen < set->signature_bytes)
        return -1;
    const size_t size = smlen - set->signature_bytes;
    if (cross_verify(set, sm + size, set->signature_bytes, sm, size, pk, set->public_key_bytes) !=
        CROSS_OK)
        return -1;
    std::memmove(m, sm, size);
    *mlen = size;
    return 0;
}
