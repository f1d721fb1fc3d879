/* H(message), in pieces. */
#include "tree_shape.h"
#include "xof.h"

enum { MIN_DIGEST_BYTES = 32 };

/* What a cross_message holds, where callers cannot look into it. */
typedef struct message_state {
    cthash_sponge xof;
    const cross_params *params;
    bool valid;
} message_state;

_Static_assert(sizeof(message_state) <= sizeof(cross_message), "the public state must hold ours");

static message_state read_state(const cross_message *state)
{
    message_state it = {0};
    if (state != NULL)
        memcpy(&it, state, sizeof it);
    return it;
}

static const cthash_keccak *default_keccak(void)
{
#if __STDC_HOSTED__
    /* A wrong CROSS_BACKEND is reported when the key is made. */
    const engine_backend *backend = engine_backend_chosen(&cross_choice);
    if (backend != NULL)
        return backend->keccak;
#endif
    return &cthash_keccak_portable;
}

void cross_message_init(cross_message *state, const cross_set *set)
{
    message_state it = {.params = params_of(set), .valid = set != NULL};
    if (it.valid)
        cthash_init(&it.xof, default_keccak(), it.params->rate);
    if (state != NULL)
        memcpy(state, &it, sizeof it);
}

void cross_message_update(cross_message *state, const uint8_t *piece, size_t length)
{
    message_state it = read_state(state);
    if (!it.valid)
        return;
    it.valid = piece != NULL || length == 0;
    if (it.valid)
        cthash_absorb(&it.xof, piece, length);
    memcpy(state, &it, sizeof it);
}

void cross_message_digest(const cross_message *state, uint8_t *digest)
{
    message_state it = read_state(state);
    if (digest == NULL)
        return;
    if (it.valid)
        xof_digest(&it.xof, it.params, digest);
    else
        memset(digest, 0, it.params != NULL ? it.params->set.digest_bytes : MIN_DIGEST_BYTES);
}

bool cross_is_digest(const uint8_t *digest)
{
    return digest != NULL && !all_zero(digest, MIN_DIGEST_BYTES);
}

cross_status cross_message_status(const cross_message *state)
{
    return read_state(state).valid ? CROSS_OK : CROSS_ERROR_ARGUMENT;
}
