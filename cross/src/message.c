/* H(message), in pieces. A cross_message is a cross_xof that callers cannot look into. */
#include "xof.h"

_Static_assert(sizeof(cross_xof) <= sizeof(cross_message), "the public state must hold an XOF");

void cross_message_init(cross_message *state, const cross_set *set)
{
    /* A wrong CROSS_BACKEND is reported when the key is made. */
    const cross_backend *backend = cross_backend_select();
    cross_xof xof;
    cross_xof_init(&xof, params_of(set), backend ? backend : &cross_backend_portable);
    memcpy(state, &xof, sizeof xof);
}

void cross_message_update(cross_message *state, const uint8_t *piece, size_t length)
{
    cross_xof xof;
    memcpy(&xof, state, sizeof xof);
    cross_xof_absorb(&xof, piece, length);
    memcpy(state, &xof, sizeof xof);
}

void cross_message_digest(const cross_message *state, uint8_t *digest)
{
    cross_xof xof;
    memcpy(&xof, state, sizeof xof);
    cross_xof_digest(&xof, digest);
}
