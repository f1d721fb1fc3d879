/* Four commands of TPM 2.0, and three of our own for SLH-DSA. Each checks all of its parameters
 * before it touches a key. */
#include <crosstls/fixed.h>

#include "tpm.h"

enum {
    CC_STARTUP = 0x144,
    CC_FLUSH_CONTEXT = 0x165,
    CC_GET_CAPABILITY = 0x17a,
    CC_GET_RANDOM = 0x17b,
    CC_CREATE = 0x20000001,
    CC_SIGN,
    CC_VERIFY,
};
enum { KEYS = 3, MAX_MESSAGE_BYTES = 1024, MAX_RANDOM_BYTES = 64 };
static const uint32_t FIRST_HANDLE = 0x80000000;

typedef struct key {
    bool is_loaded;
    uint8_t secret[FIXED_SECRET_KEY_BYTES];
} key;

static key keys[KEYS];
static bool is_started;

/* The response overwrites the command, so nothing is put until all is taken. */
typedef struct cursor {
    size_t taken, command_bytes, put;
    bool is_malformed;
} cursor;

/* Returns the offset of the next bytes, which is 0 if there are too few. */
static size_t take(cursor *it, size_t bytes)
{
    it->is_malformed |= bytes > it->command_bytes - it->taken;
    if (it->is_malformed)
        return 0;
    it->taken += bytes;
    return it->taken - bytes;
}

static uint32_t take_number(cursor *it, size_t bytes)
{
    return number_at(take(it, bytes), bytes);
}

static const uint8_t *take_sized(cursor *it, size_t *length, size_t most)
{
    *length = take_number(it, 2);
    it->is_malformed |= *length > most;
    return buffer + take(it, *length);
}

static engine_message take_message(cursor *it)
{
    engine_message message = {0};
    message.context = take_sized(it, &message.context_length, ENGINE_MAX_CONTEXT_BYTES);
    message.bytes = take_sized(it, &message.length, MAX_MESSAGE_BYTES);
    return message;
}

static key *take_key(cursor *it)
{
    const uint32_t slot = take_number(it, 4) - FIRST_HANDLE;
    return slot < KEYS && keys[slot].is_loaded ? &keys[slot] : NULL;
}

static bool took_all(const cursor *it)
{
    return !it->is_malformed && it->taken == it->command_bytes;
}

static void put_number(cursor *it, size_t bytes, uint32_t value)
{
    set_number_at(it->put, bytes, value);
    it->put += bytes;
}

/* Returns where the bytes go. */
static uint8_t *put_sized(cursor *it, size_t length)
{
    put_number(it, 2, length);
    it->put += length;
    return buffer + it->put - length;
}

static response_code startup(cursor *it)
{
    const bool resumes = take_number(it, 2) != 0;
    if (!took_all(it))
        return RC_SIZE;
    is_started = !resumes; /* No state is ever saved. */
    return is_started ? RC_SUCCESS : RC_VALUE;
}

static response_code get_capability(cursor *it)
{
    enum { TPM_PROPERTIES = 6 };
    static const struct {
        uint32_t name, value;
    } properties[] = {
        {0x100, 0x322e3000},        /* the family: "2.0" */
        {0x106, 0x6e6f7420},        /* the vendor's strings: "not " */
        {0x107, 0x636f6e66},        /* "conf" */
        {0x108, 0x6f726d69},        /* "ormi" */
        {0x109, 0x6e670000},        /* "ng" */
        {0x10d, MAX_MESSAGE_BYTES}, /* the longest parameter */
        {0x10e, KEYS},              /* transient objects */
        {0x11e, BUFFER_BYTES},      /* the longest command */
        {0x11f, BUFFER_BYTES},      /* the longest response */
        {0x120, MAX_RANDOM_BYTES},  /* the longest digest, which bounds GetRandom */
    };
    const size_t all = sizeof properties / sizeof *properties;
    const uint32_t capability = take_number(it, 4);
    const uint32_t lowest = take_number(it, 4);
    const uint32_t most = take_number(it, 4);
    if (!took_all(it))
        return RC_SIZE;
    if (capability != TPM_PROPERTIES)
        return RC_VALUE;
    size_t first = 0;
    while (first < all && properties[first].name < lowest)
        first++;
    const size_t count = all - first < most ? all - first : most;
    put_number(it, 1, first + count < all);
    put_number(it, 4, capability);
    put_number(it, 4, count);
    for (size_t i = first; i < first + count; i++) {
        put_number(it, 4, properties[i].name);
        put_number(it, 4, properties[i].value);
    }
    return RC_SUCCESS;
}

static response_code get_random(cursor *it)
{
    const size_t wanted = take_number(it, 2);
    if (!took_all(it))
        return RC_SIZE;
    const size_t length = wanted < MAX_RANDOM_BYTES ? wanted : MAX_RANDOM_BYTES;
    return draw_random(put_sized(it, length), length) ? RC_SUCCESS : RC_FAILURE;
}

static response_code flush_context(cursor *it)
{
    key *chosen = take_key(it);
    if (!took_all(it))
        return RC_SIZE;
    if (chosen == NULL)
        return RC_HANDLE;
    engine_wipe(chosen, sizeof *chosen);
    return RC_SUCCESS;
}

static response_code create(cursor *it)
{
    if (!took_all(it))
        return RC_SIZE;
    size_t slot = 0;
    while (slot < KEYS && keys[slot].is_loaded)
        slot++;
    if (slot == KEYS)
        return RC_OBJECT_MEMORY;
    key *made = &keys[slot];
    put_number(it, 4, FIRST_HANDLE + slot);
    uint8_t *public_key = put_sized(it, FIXED_PUBLIC_KEY_BYTES);
    made->is_loaded = draw_random(made->secret, FIXED_SEED_BYTES) &&
                      fixed_derive_keys(public_key, made->secret, made->secret) == ENGINE_OK;
    if (made->is_loaded)
        return RC_SUCCESS;
    engine_wipe(made, sizeof *made);
    return RC_FAILURE;
}

static response_code sign(cursor *it)
{
    static const fixed_writer writer = {stream_write, NULL};
    const key *chosen = take_key(it);
    const engine_message message = take_message(it);
    if (!took_all(it))
        return RC_SIZE;
    if (chosen == NULL)
        return RC_HANDLE;
    uint8_t randomness[FIXED_RANDOMNESS_BYTES];
    const bool is_signed = draw_random(randomness, sizeof randomness) &&
                           fixed_sign(chosen->secret, &writer, &message, randomness) == ENGINE_OK;
    engine_wipe(randomness, sizeof randomness);
    return is_signed && stream_flush() ? RC_SUCCESS : RC_FAILURE;
}

static response_code verify(cursor *it)
{
    static const fixed_reader reader = {stream_read, NULL, FIXED_SIGNATURE_BYTES};
    size_t key_bytes;
    const uint8_t *public_key = take_sized(it, &key_bytes, FIXED_PUBLIC_KEY_BYTES);
    const engine_message message = take_message(it);
    if (!took_all(it) || key_bytes != FIXED_PUBLIC_KEY_BYTES)
        return RC_SIZE;
    return fixed_verify(public_key, &reader, &message) == ENGINE_OK ? RC_SUCCESS : RC_SIGNATURE;
}

static response_code dispatch(cursor *it, uint32_t code)
{
    if (is_started == (code == CC_STARTUP))
        return RC_INITIALIZE;
    switch (code) {
    case CC_STARTUP:
        return startup(it);
    case CC_FLUSH_CONTEXT:
        return flush_context(it);
    case CC_GET_CAPABILITY:
        return get_capability(it);
    case CC_GET_RANDOM:
        return get_random(it);
    case CC_CREATE:
        return create(it);
    case CC_SIGN:
        return sign(it);
    case CC_VERIFY:
        return verify(it);
    default:
        return RC_COMMAND_CODE;
    }
}

response_code execute(size_t *length)
{
    if (*length < HEADER_BYTES || *length > BUFFER_BYTES || *length != number_at(SIZE_AT, 4))
        return RC_COMMAND_SIZE;
    if (number_at(0, 2) != NO_SESSIONS)
        return RC_BAD_TAG;
    cursor it = {.taken = HEADER_BYTES, .command_bytes = *length, .put = HEADER_BYTES};
    const response_code code = dispatch(&it, number_at(CODE_AT, 4));
    *length = it.put;
    return code;
}
