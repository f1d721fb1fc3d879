/* A peer has the sets of our lattice engine, with their names and sizes. */
#include "peer.h"

/* The contract wants one, but a peer's instructions are settled when it is built. */
engine_choice peer_choice = {.work = WORK_ARITHMETIC};

__attribute__((visibility("default"))) bool engine_peer(engine_set *set)
{
    if (strcmp(set->engine, "lattice") != 0)
        return false;
    set->engine = PEER_NAME;
    set->features = 0;
    set->digest_bytes = 0;
    set->operations = set->kind == ENGINE_KEM ? &peer_kem : &peer_signature;
    return true;
}
