/* Steps that encapsulate, decapsulate and derive. */
#include "world.h"

static void add_options(struct world *world, struct params *params)
{
    if (one_in(world, 3))
        add_octets(world, params, "ikme", some_bytes(world, nearly(world, 32)));
    if (one_in(world, 10))
        add_number(world, params, one_in(world, 2) ? "pad" : "unknown", 1);
}

/* NULL if there is no key. */
static EVP_PKEY_CTX *some_context(struct world *world)
{
    EVP_PKEY *key = some_key(world);

    return key != NULL ? EVP_PKEY_CTX_new_from_pkey(world->library, key, NULL) : NULL;
}

/* Half of the time, a copy takes its place. */
static EVP_PKEY_CTX *perhaps_copied(struct world *world, EVP_PKEY_CTX *context)
{
    EVP_PKEY_CTX *copy = one_in(world, 2) ? EVP_PKEY_CTX_dup(context) : NULL;

    if (copy == NULL)
        return context;
    EVP_PKEY_CTX_free(context);
    return copy;
}

static void encapsulate_once(struct world *world, EVP_PKEY_CTX *context)
{
    static uint8_t ciphertext[KEY_ROOM];
    uint8_t secret[130];
    size_t length = 0;
    size_t secret_length = 0;

    if (!note_status(world, "measure",
                     EVP_PKEY_encapsulate(context, NULL, &length, NULL, &secret_length)))
        return;
    note(world, "%zu/%zu", length, secret_length);
    length = nearly(world, length);
    secret_length = nearly(world, secret_length);
    if (!note_status(world, "encapsulate",
                     EVP_PKEY_encapsulate(context, ciphertext, &length, secret, &secret_length)))
        return;
    note_bytes(world, "made", ciphertext, length);
    note_bytes(world, "secret", secret, secret_length);
    memcpy(world->signature, ciphertext, length);
    world->signature_length = length;
}

static void encapsulate(struct world *world)
{
    EVP_PKEY_CTX *context = some_context(world);
    struct params params = {0};
    struct params later = {0};

    add_options(world, &params);
    if (context != NULL &&
        note_status(world, "encapsulate_init", EVP_PKEY_encapsulate_init(context, params.list))) {
        add_options(world, &later);
        if (note_status(world, "set_params", EVP_PKEY_CTX_set_params(context, later.list)))
            for (size_t turns = 1 + one_in(world, 3); turns > 0; turns--)
                encapsulate_once(world, context = perhaps_copied(world, context));
    }
    EVP_PKEY_CTX_free(context);
}

static void decapsulate(struct world *world)
{
    EVP_PKEY_CTX *context = some_context(world);
    size_t length = nearly(world, world->signature_length + (world->signature_length == 0));
    size_t at = below(world, length + 1);
    bool flips = one_in(world, 4);
    struct params params = {0};
    uint8_t secret[130];
    size_t room = 0;

    add_options(world, &params);
    note(world, "length=%zu flips=%d", length, flips);
    world->signature[at] ^= flips;
    if (context != NULL &&
        note_status(world, "decapsulate_init", EVP_PKEY_decapsulate_init(context, params.list)) &&
        note_status(world, "measure",
                    EVP_PKEY_decapsulate(context, NULL, &room, world->signature, length))) {
        room = nearly(world, room);
        note(world, "room=%zu", room);
        if (note_status(world, "decapsulate",
                        EVP_PKEY_decapsulate(context, secret, &room, world->signature, length)))
            note_bytes(world, "shared", secret, room);
    }
    world->signature[at] ^= flips;
    EVP_PKEY_CTX_free(context);
}

static void derive(struct world *world)
{
    EVP_PKEY_CTX *context = some_context(world);
    EVP_PKEY *peer = some_key(world);
    struct params params = {0};
    uint8_t secret[40];
    size_t room = nearly(world, 32);
    uint8_t *out = one_in(world, 5) ? NULL : secret;

    add_options(world, &params);
    note(world, "room=%zu measures=%d", room, out == NULL);
    if (context != NULL &&
        note_status(world, "derive_init", EVP_PKEY_derive_init_ex(context, params.list))) {
        if (peer != NULL)
            note_status(world, "set_peer",
                        EVP_PKEY_derive_set_peer_ex(context, peer, one_in(world, 2)));
        context = perhaps_copied(world, context);
        if (note_status(world, "derive", EVP_PKEY_derive(context, out, &room)))
            note_bytes(world, "shared", secret, out != NULL ? room : 0);
    }
    EVP_PKEY_CTX_free(context);
}

const struct step exchange_steps[] = {{encapsulate, 4}, {decapsulate, 4}, {derive, 2}, {NULL, 0}};
