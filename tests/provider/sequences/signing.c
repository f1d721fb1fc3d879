/* Steps that sign and verify, through EVP_PKEY_CTX and through EVP_MD_CTX. */
#include "world.h"

#include <openssl/err.h>

static struct operation *some_operation(struct world *world)
{
    size_t index = one_in(world, 4);

    note(world, "operation%zu", index);
    world->operation_at_stake = &world->operations[index];
    return world->operation_at_stake;
}

static EVP_PKEY_CTX *inner(const struct operation *operation)
{
    return operation->md != NULL ? EVP_MD_CTX_get_pkey_ctx(operation->md) : operation->pkey;
}

static void add_option(struct world *world, struct params *params)
{
    static const size_t context_lengths[] = {0, 1, 8, 8, 8, 255, 256};
    static const int flags[] = {0, 1, 1, 2, -1};
    static const char *const foreign[] = {"mu", "nonce-type", "saltlen", "kat"};
    const size_t n = world->set->n;
    const size_t entropy_lengths[] = {n, n, n, n, 0, n - 1, n + 1, 33};

    if (world->set->is_standard && one_in(world, 8)) {
        add_number(world, params, "mu", ONE_OF(world, flags));
        return;
    }
    switch (below(world, 20)) {
    case 0:
        add_number(world, params, "unknown", 1);
        break;
    case 1:
        add_number(world, params, ONE_OF(world, foreign), ONE_OF(world, flags));
        break;
    case 2:
        add_text(world, params, one_in(world, 2) ? "context-string" : "deterministic", "1");
        break;
    case 3:
        add_text(world, params, "digest", one_in(world, 2) ? "SHA256" : "");
        break;
    case 4:
    case 5:
    case 6:
        add_octets(world, params, "test-entropy",
                   some_bytes(world, ONE_OF(world, entropy_lengths)));
        break;
    case 7:
    case 8:
    case 9:
        add_number(world, params, "message-encoding", ONE_OF(world, flags));
        break;
    case 10:
    case 11:
    case 12:
        add_number(world, params, "deterministic", ONE_OF(world, flags));
        break;
    default:
        add_octets(world, params, "context-string",
                   some_bytes(world, ONE_OF(world, context_lengths)));
    }
}

static void add_options(struct world *world, struct params *params, size_t count)
{
    for (; count > 0; count--)
        add_option(world, params);
}

static void remember(struct world *world, struct operation *operation, const OSSL_PARAM params[],
                     bool accepted)
{
    const OSSL_PARAM *context = OSSL_PARAM_locate_const(params, "context-string");
    const OSSL_PARAM *encoding = OSSL_PARAM_locate_const(params, "message-encoding");

    if (!accepted && world->set->is_standard && params != NULL && params[0].key != NULL &&
        params[1].key != NULL)
        world->reason_count = 0; /* of two bad parameters, either may be named */
    operation->had_refusal |= !accepted && params != NULL;
    if (accepted && context != NULL)
        operation->has_context_string = context->data_size != 0;
    if (accepted && encoding != NULL)
        operation->unencoded = *(const int *)encoding->data == 0;
}

static int start_pkey(struct world *world, struct operation *operation, const OSSL_PARAM params[])
{
    const struct set *set = one_in(world, 20) ? world->other_set : world->set;
    EVP_SIGNATURE *scheme =
        one_in(world, 20) ? NULL : EVP_SIGNATURE_fetch(world->library, set->name, NULL);
    EVP_PKEY_CTX *context = operation->pkey;
    size_t way = below(world, 16);
    int status = 0;

    note(world, "way=%zu scheme=%s", way, scheme != NULL ? set->name : "none");
    if (way <= 1)
        world->difference = "`EVP_PKEY_sign_init`";
    if (way == 0)
        status = (operation->verifies ? EVP_PKEY_verify_init_ex : EVP_PKEY_sign_init_ex)(context,
                                                                                         params);
    else if (way == 1)
        status = (operation->verifies ? EVP_PKEY_verify_init_ex2
                                      : EVP_PKEY_sign_init_ex2)(context, scheme, params);
    else
        status = (operation->verifies ? EVP_PKEY_verify_message_init
                                      : EVP_PKEY_sign_message_init)(context, scheme, params);
    EVP_SIGNATURE_free(scheme);
    return status;
}

static int start_md(struct world *world, struct operation *operation, EVP_PKEY *key,
                    const OSSL_PARAM params[])
{
    static const char *const digests[] = {"", "SHA256", "UNDEF"};
    const char *digest = one_in(world, 8) ? ONE_OF(world, digests) : NULL;

    note(world, "digest=%s", digest != NULL ? digest : "none");
    return (operation->verifies ? EVP_DigestVerifyInit_ex : EVP_DigestSignInit_ex)(
        operation->md, NULL, digest, world->library, NULL, key, params);
}

static void start_with(struct world *world, struct operation *operation, EVP_PKEY *key)
{
    struct params params = {0};

    add_options(world, &params, one_in(world, 2) ? 0 : 1 + below(world, 2));

    const OSSL_PARAM *list = params.count != 0 ? params.list : NULL;
    note(world, operation->verifies ? "to verify" : "to sign");
    operation->ready = note_status(world, "init",
                                   operation->md != NULL ? start_md(world, operation, key, list)
                                                         : start_pkey(world, operation, list));
    remember(world, operation, list, operation->ready);
}

static void start_in(struct world *world, struct operation *operation)
{
    EVP_PKEY *key = some_key(world);

    if (key == NULL)
        return;
    end_operation(operation);
    operation->verifies = world->signature_length != 0 ? !one_in(world, 4) : one_in(world, 5);
    if (one_in(world, 2))
        operation->md = EVP_MD_CTX_new();
    else
        operation->pkey = EVP_PKEY_CTX_new_from_pkey(world->library, key, NULL);
    start_with(world, operation, key);
}

static void start(struct world *world)
{
    start_in(world, some_operation(world));
}

/* NULL if it could not be started. */
static struct operation *started_operation(struct world *world)
{
    struct operation *operation = some_operation(world);

    if (!operation->ready)
        start_in(world, operation);
    return operation->ready && world->difference == NULL ? operation : NULL;
}

static void restart(struct world *world)
{
    struct operation *operation = some_operation(world);
    EVP_PKEY *key = one_in(world, 4) ? some_key(world) : NULL;

    if (inner(operation) == NULL)
        return;
    operation->verifies ^= one_in(world, 4);
    note(world, "again");
    start_with(world, operation, key);
}

static void set_options(struct world *world)
{
    struct operation *operation = started_operation(world);
    struct params params = {0};

    add_options(world, &params, below(world, 4));
    if (operation != NULL)
        remember(world, operation, params.list,
                 note_status(world, "set_params",
                             EVP_PKEY_CTX_set_params(inner(operation), params.list)));
}

static void set_by_text(struct world *world)
{
    static const char *const settings[][2] = {
        {"context-string", "text"},
        {"hexcontext-string", "00ff"},
        {"context-string", ""},
        {"deterministic", "1"},
        {"deterministic", "yes"},
        {"message-encoding", "0"},
        {"digest", "SHA256"},
        {"unknown", "1"},
        {"hextest-entropy", "000102030405060708090a0b0c0d0e0f"},
    };
    struct operation *operation = started_operation(world);
    const char *const *setting = ONE_OF(world, settings);

    note(world, "%s:%s", setting[0], setting[1]);
    if (operation == NULL)
        return;

    int status = EVP_PKEY_CTX_ctrl_str(inner(operation), setting[0], setting[1]);
    operation->had_refusal |= status == 0; /* libcrypto's own refusals are negative */
    if (!note_status(world, "ctrl_str", status))
        return;
    if (strstr(setting[0], "context") != NULL)
        operation->has_context_string = *setting[1] != '\0';
    operation->unencoded |= strcmp(setting[0], "message-encoding") == 0;
}

static void get_options(struct world *world)
{
    static const char *const names[] = {"algorithm-id", "algorithm-id", "context-string",
                                        "unknown"};
    static const size_t rooms[] = {64, 64, 4, 0};
    struct operation *operation = started_operation(world);
    const char *name = ONE_OF(world, names);
    size_t room = ONE_OF(world, rooms);
    uint8_t value[64] = {0};
    OSSL_PARAM params[] = {OSSL_PARAM_octet_string(name, room != 0 ? value : NULL, room),
                           OSSL_PARAM_END};

    note(world, "%s room=%zu", name, room);
    if (operation != NULL &&
        note_status(world, "get_params", EVP_PKEY_CTX_get_params(inner(operation), params))) {
        note(world, "size=%zd", (ssize_t)params->return_size);
        note_bytes(world, "value", value, sizeof value);
    }
}

static void duplicate(struct world *world)
{
    struct operation *operation = started_operation(world);
    size_t place = below(world, OPERATIONS);

    if (operation == NULL)
        return;

    struct operation copy = *operation;
    if (operation->md != NULL)
        copy.md = EVP_MD_CTX_dup(operation->md);
    else
        copy.pkey = EVP_PKEY_CTX_dup(operation->pkey);
    if (!note_status(world, "dup", copy.md != NULL || copy.pkey != NULL))
        return;
    note(world, "-> operation%zu", place);
    end_operation(&world->operations[place]);
    world->operations[place] = copy;
}

static void allow_for_null(struct world *world, const struct operation *operation,
                           struct blob message)
{
    if (message.data == NULL && operation->unencoded)
        world->difference = "NULL for an empty message";
}

static struct blob some_message(struct world *world)
{
    static const size_t lengths[] = {0, 1, 64, 100, 300};
    struct blob message = some_bytes(world, ONE_OF(world, lengths));

    if (message.length == 0 && one_in(world, 2))
        message.data = NULL;
    return message;
}

static void sign(struct world *world, const struct operation *operation)
{
    static uint8_t signature[SIGNATURE_ROOM];
    const size_t needed = (size_t)EVP_PKEY_get_size(EVP_PKEY_CTX_get0_pkey(inner(operation)));
    const size_t rooms[] = {needed, needed, needed, sizeof signature, needed - 1, 0};
    const struct blob message = some_message(world);
    uint8_t *out = one_in(world, 4) ? NULL : signature;
    size_t length = ONE_OF(world, rooms);

    note_bytes(world, "message", message.data, message.length);
    note(world, "room=%zu measures=%d", length, out == NULL);
    allow_for_null(world, operation, message);
    if (!note_status(
            world, "sign",
            operation->md != NULL
                ? EVP_DigestSign(operation->md, out, &length, message.data, message.length)
                : EVP_PKEY_sign(operation->pkey, out, &length, message.data, message.length))) {
        blame_wrong_root(world, EVP_PKEY_CTX_get0_pkey(inner(operation)));
        return;
    }
    note(world, "length=%zu", length);
    if (out == NULL)
        return;
    note_bytes(world, "made", out, length);
    memcpy(world->signature, out, length);
    world->signature_length = length;
    world->message = message;
}

static void verify(struct world *world, const struct operation *operation)
{
    const struct blob message = one_in(world, 8) ? some_message(world) : world->message;
    const size_t whole = world->signature_length;
    const size_t wrong_lengths[] = {0, whole / 2, whole + 1};
    const size_t length = one_in(world, 10) ? ONE_OF(world, wrong_lengths) : whole;
    const size_t at = below(world, whole + 1);
    const bool flips = one_in(world, 10);

    world->signature[at] ^= flips;
    note_bytes(world, "message", message.data, message.length);
    note(world, "length=%zu flips=%d", length, flips);
    allow_for_null(world, operation, message);
    note_status(world, "verify",
                operation->md != NULL ? EVP_DigestVerify(operation->md, world->signature, length,
                                                         message.data, message.length)
                                      : EVP_PKEY_verify(operation->pkey, world->signature, length,
                                                        message.data, message.length));
    world->signature[at] ^= flips;
}

static void finish_whole(struct world *world)
{
    struct operation *operation = started_operation(world);
    bool against_init = one_in(world, 20);

    if (operation == NULL)
        return;
    if (operation->had_refusal)
        world->difference = "A refused parameter";
    if (operation->has_context_string && operation->unencoded && !world->set->is_standard)
        world->difference = "A context string with `message-encoding` 0";
    (operation->verifies != against_init ? verify : sign)(world, operation);
    if (against_init && operation->md != NULL) { /* libcrypto has then tried it in pieces */
        world->difference = "Messages in pieces";
        end_operation(operation);
    }
}

static void add_piece(struct world *world)
{
    struct operation *operation = started_operation(world);
    const struct blob piece = some_message(world);

    if (operation == NULL)
        return;
    world->difference = "Messages in pieces";
    if (operation->md != NULL)
        note_status(world, "update",
                    (operation->verifies ? EVP_DigestVerifyUpdate : EVP_DigestSignUpdate)(
                        operation->md, piece.data, piece.length));
    else
        note_status(world, "update",
                    (operation->verifies ? EVP_PKEY_verify_message_update
                                         : EVP_PKEY_sign_message_update)(operation->pkey,
                                                                         piece.data, piece.length));
    end_operation(operation);
}

const struct step signing_steps[] = {
    {start, 8},     {restart, 8},       {set_options, 8}, {set_by_text, 2}, {get_options, 2},
    {duplicate, 4}, {finish_whole, 18}, {add_piece, 1},   {NULL, 0},
};
