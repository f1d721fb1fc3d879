#include "schemes/stateful/secret.h"

#include <string.h>

#define FAIL_KEY(algorithm, ...) FAIL(algorithm, PROV_R_INVALID_KEY, "the private key " __VA_ARGS__)

enum { VERSION = 1, VERSION_BYTES = 4, SIZED_FIELDS = 4 };

static const uint8_t magic[16] = "crosstls key\n";

_Static_assert(sizeof magic + VERSION_BYTES + (size_t)SIZED_FIELDS * LENGTH_BYTES +
                       STATEFUL_MAX_NAME_BYTES + STATEFUL_MAX_SEED_BYTES +
                       STATEFUL_MAX_PUBLIC_KEY_BYTES + STATE_PATH_ROOM + CHECKSUM_BYTES <=
                   SECRET_MAX_BYTES,
               "every key must fit");

stateful_scheme scheme_of(const struct algorithm *algorithm)
{
    if (strcmp(algorithm->name, "HSS") == 0)
        return STATEFUL_HSS;
    return strcmp(algorithm->name, "XMSS") == 0 ? STATEFUL_XMSS : STATEFUL_XMSSMT;
}

bool engine_succeeded(const struct algorithm *algorithm, int reason, stateful_status status)
{
    return status == STATEFUL_OK ||
           FAIL(algorithm, status == STATEFUL_ERROR_MEMORY ? ERR_R_MALLOC_FAILURE : reason, "%s",
                stateful_status_text(status));
}

/* Hashes the bytes from `start` up to `end`. */
static bool hash_span(const struct algorithm *algorithm, const uint8_t *start, const uint8_t *end,
                      uint8_t *out)
{
    return checksum(algorithm, (struct bytes){start, (size_t)(end - start)}, out);
}

static bool read_header(const struct algorithm *algorithm, struct field_reader *in)
{
    struct bytes start = get_bytes(in, sizeof magic);
    unsigned version = (unsigned)get_number(in, VERSION_BYTES);

    if (in->overrun || memcmp(start.data, magic, sizeof magic) != 0)
        return FAIL_KEY(algorithm, "is not in this provider's format; another program's key "
                                   "cannot be used, since its spent indexes are unknown");
    return version == VERSION ||
           FAIL_KEY(algorithm, "has version %u, and this provider reads version %d", version,
                    VERSION);
}

bool secret_read(struct secret *secret, const struct algorithm *algorithm, struct bytes encoding)
{
    struct field_reader in = {encoding, false};
    char name[STATEFUL_MAX_NAME_BYTES];
    uint8_t expected[CHECKSUM_BYTES];

    if (!read_header(algorithm, &in))
        return false;
    get_text(&in, name, sizeof name);
    secret->seed = get_sized(&in);
    secret->public_key = get_sized(&in);
    if (!hash_span(algorithm, encoding.data, in.rest.data, secret->id))
        return false;
    get_text(&in, secret->state_path, sizeof secret->state_path);
    if (!hash_span(algorithm, encoding.data, in.rest.data, expected))
        return false;
    if (in.overrun || in.rest.length != sizeof expected ||
        CRYPTO_memcmp(in.rest.data, expected, sizeof expected) != 0)
        return FAIL_KEY(algorithm, "is damaged");
    return (stateful_params_parse(&secret->params, scheme_of(algorithm), name) == STATEFUL_OK &&
            secret->seed.length == secret->params.seed_bytes &&
            secret->public_key.length == secret->params.public_key_bytes &&
            secret->state_path[0] == '/') ||
           FAIL_KEY(algorithm, "has fields that do not fit the algorithm or each other");
}

static bool encode(struct secret *secret, const struct algorithm *algorithm, struct buffer *room)
{
    struct field_writer out = {room->data, room->length, false};

    put_bytes(&out, (struct bytes){magic, sizeof magic});
    put_number(&out, VERSION, VERSION_BYTES);
    put_sized(&out, text_bytes(secret->params.name));
    put_sized(&out, secret->seed);
    put_sized(&out, secret->public_key);
    if (!hash_span(algorithm, room->data, out.next, secret->id))
        return false;
    put_sized(&out, text_bytes(secret->state_path));
    room->length = room->length - out.room + CHECKSUM_BYTES;
    return hash_span(algorithm, room->data, out.next, out.next);
}

bool secret_write(struct secret *secret, struct key *key)
{
    uint8_t room[SECRET_MAX_BYTES];
    struct buffer encoding = {room, sizeof room};
    bool ok =
        encode(secret, key->algorithm, &encoding) && key_fill(key, BYTES_OF(encoding), NO_BYTES);

    OPENSSL_cleanse(room, sizeof room);
    return ok;
}
