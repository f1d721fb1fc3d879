/* Another library's ML-KEM and ML-DSA as an engine, for races only. scripts/peers.sh links each
 * adapter with its library into a shared object, whose one symbol is `engine_peer`.
 *
 * Messages are pure, and have no source or context. A key is for one thread, and is not wiped. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "engine/descriptor.h"

enum { PEER_PUBLIC_BYTES = 2592, PEER_SECRET_BYTES = 4896 };

/* Makes one of our sets the peer's. False if it has no such set. */
bool engine_peer(engine_set *set);
extern engine_choice peer_choice;

/* The adapter defines these. */
extern const engine_operations peer_kem, peer_signature;

/* 0, 1 or 2, from the smallest set of the key's scheme. */
INLINE size_t peer_level(const engine_key *key)
{
    return (key->set.category - 1) / 2;
}

#endif
