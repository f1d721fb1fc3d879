/* The streams against the rest of the engine, with callbacks and memory as unhelpful as cross.h
 * allows. Memory has exactly the length that is claimed, so that a sanitizer sees any use past it.
 *
 * Usage: streams [SET]... (default: all) */
#include "check.h"

enum { PAINT = 0xa5, NEVER = 0 };

/* Either end of a stream. Its call number `failing` fails. */
typedef struct channel {
    uint8_t *bytes;
    bool *used;
    size_t length, moved, calls, failing;
} channel;

static channel open_channel(const example *it, size_t failing)
{
    const size_t length = it->set->signature_bytes;
    channel made = {random_bytes(length), calloc(length, sizeof(bool)), length, .failing = failing};
    CHECK(made.used != NULL);
    return made;
}

static void close_channel(channel *it)
{
    CHECK(it->failing == NEVER ? it->moved == it->length : it->calls == it->failing);
    free(it->bytes);
    free(it->used);
}

static bool admit(channel *it, size_t offset, size_t length)
{
    CHECK(length > 0 && length <= CROSS_MAX_PIECE_BYTES && offset + length <= it->length);
    for (size_t i = offset; i < offset + length; i++) {
        CHECK(!it->used[i]);
        it->used[i] = true;
    }
    it->moved += length;
    return ++it->calls != it->failing;
}

/* A read that fails still delivers the right bytes, so that only its result can stop the verifier.
 */
static bool read_once(void *context, size_t offset, uint8_t *bytes, size_t length)
{
    channel *it = context;
    const bool admitted = admit(it, offset, length);
    memcpy(bytes, it->bytes + offset, length);
    return admitted;
}

static bool write_once(void *context, const uint8_t *bytes, size_t length)
{
    channel *it = context;
    const size_t offset = it->moved;
    const bool admitted = admit(it, offset, length);
    memcpy(it->bytes + offset, bytes, length);
    return admitted;
}

/* Painted, and at each alignment in turn. */
typedef struct arena {
    uint8_t *allocation, *bytes;
    size_t length;
} arena;

static arena open_arena(const cross_set *set, cross_stream_task task)
{
    static size_t turn;
    const size_t skew = ++turn % 8;
    const size_t length = cross_stream_memory_bytes(set, task);
    uint8_t *allocation = malloc(skew + length);
    CHECK(allocation != NULL);
    return (arena){allocation, memset(allocation + skew, PAINT, length), length};
}

static void close_wiped(arena *it)
{
    for (size_t i = 0; i < it->length; i++)
        CHECK(it->bytes[i] == 0 || (it->bytes[i] == PAINT && (i < 8 || it->length - i < 8)));
    free(it->allocation);
}

/* Both return how often the callback was called. */
static size_t check_signing(const example *it, const uint8_t *digest, cross_stream_task task,
                            size_t failing)
{
    const cross_set *set = it->set;
    arena memory = open_arena(set, task);
    channel out = open_channel(it, failing);
    const cross_status status =
        cross_sign_stream(set, write_once, &out, digest, it->secret_key, set->secret_key_bytes,
                          it->randomness, memory.bytes, memory.length);
    CHECK(status == (failing == NEVER ? CROSS_OK : CROSS_ERROR_STREAM));
    CHECK(memcmp(out.bytes, it->signature, out.moved) == 0);
    close_wiped(&memory);
    close_channel(&out);
    return out.calls;
}

static size_t check_verifying(const example *it, const uint8_t *digest, const uint8_t *matrix,
                              size_t failing, cross_status expected)
{
    const cross_stored_key key = stored_key(it, matrix);
    arena memory = open_arena(it->set, matrix ? CROSS_STREAM_VERIFY_EXPANDED : CROSS_STREAM_VERIFY);
    channel in = open_channel(it, failing);
    memcpy(in.bytes, it->signature, in.length);
    const cross_source source = {read_once, &in, in.length};
    CHECK(cross_verify_stream(&key, &source, digest, memory.bytes, memory.length - 1) ==
          CROSS_ERROR_MEMORY);
    CHECK(cross_verify_stream(&key, &source, digest, memory.bytes, memory.length) == expected);
    free(memory.allocation);
    close_channel(&in);
    return in.calls;
}

/* The first calls, the last, and enough between them to reach every field. */
static void check_failures(const example *it, const uint8_t *digest)
{
    const size_t reads = check_verifying(it, digest, NULL, NEVER, CROSS_OK);
    for (size_t failing = 1; failing <= reads; failing += failing < 8 ? 1 : 23)
        check_verifying(it, digest, NULL, failing, CROSS_ERROR_STREAM);
    check_verifying(it, digest, NULL, reads, CROSS_ERROR_STREAM);

    const size_t writes = check_signing(it, digest, CROSS_STREAM_SIGN_FASTER, NEVER);
    for (size_t failing = 1; failing <= writes; failing += 23)
        check_signing(it, digest, CROSS_STREAM_SIGN_FASTER, failing);
    check_signing(it, digest, CROSS_STREAM_SIGN, writes);
}

static void check_keys(const example *it, const uint8_t *digest)
{
    const cross_set *set = it->set;
    arena memory = open_arena(set, CROSS_STREAM_SIGN);
    uint8_t *public_key = random_bytes(set->public_key_bytes);
    CHECK_OK(cross_derive_public_key_stream(set, public_key, it->secret_key, set->secret_key_bytes,
                                            memory.bytes, memory.length));
    CHECK(memcmp(public_key, it->public_key, set->public_key_bytes) == 0);
    close_wiped(&memory);
    free(public_key);

    uint8_t hedged[2][CROSS_MAX_RANDOMNESS_BYTES] = {{1}, {1}};
    cross_key *key = expand_example(it, NULL);
    CHECK_OK(cross_hedge(key, hedged[0], digest));
    CHECK_OK(cross_hedge_stream(set, hedged[1], digest, it->secret_key, set->secret_key_bytes));
    CHECK(memcmp(hedged[0], hedged[1], sizeof *hedged) == 0);
    cross_key_free(key);
}

static bool unreachable_reader(void *context, size_t offset, uint8_t *bytes, size_t length)
{
    (void)context, (void)offset, (void)bytes, (void)length;
    abort();
}

static bool unreachable_writer(void *context, const uint8_t *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    abort();
}

static cross_status refusal(cross_stored_key key, size_t signature_length)
{
    static uint8_t memory[STREAM_MEMORY_BYTES];
    static const uint8_t digest[CROSS_MAX_DIGEST_BYTES] = {1};
    const cross_source source = {unreachable_reader, NULL, signature_length};
    return cross_verify_stream(&key, &source, digest, memory, sizeof memory);
}

static void check_matrix(const example *it, const uint8_t *digest)
{
    const cross_set *set = it->set;
    const size_t length = cross_matrix_bytes(set);
    uint8_t *matrix = random_bytes(length);
    CHECK_OK(cross_expand_matrix(set, matrix, it->public_key, set->public_key_bytes));
    check_verifying(it, digest, matrix, NEVER, CROSS_OK);

    const size_t header = 4 + set->digest_bytes;
    cross_stored_key key = stored_key(it, matrix);
    for (size_t i = 0; i < header; i++) {
        matrix[i] ^= 1;
        CHECK(refusal(key, set->signature_bytes) == CROSS_ERROR_MATRIX);
        matrix[i] ^= 1;
    }
    key.matrix_length--;
    CHECK(refusal(key, set->signature_bytes) == CROSS_ERROR_MATRIX);
    /* As erased flash reads. */
    memset(matrix + header, 0xff, length - header);
    check_verifying(it, digest, matrix, NEVER, CROSS_ERROR_SIGNATURE);

    uint8_t unreduced[CROSS_MAX_PUBLIC_KEY_BYTES];
    memset(unreduced, 0xff, sizeof unreduced);
    CHECK(cross_expand_matrix(set, matrix, unreduced, set->public_key_bytes) ==
          CROSS_ERROR_KEY_ENCODING);
    free(matrix);
}

static void check_refusals(const example *it, const uint8_t *digest)
{
    static uint8_t memory[STREAM_MEMORY_BYTES];
    const cross_set *set = it->set;
    const size_t room = cross_stream_memory_bytes(set, CROSS_STREAM_SIGN);
    const size_t size = set->signature_bytes, secret = set->secret_key_bytes;
    uint8_t *pk = it->public_key, *sk = it->secret_key, *random = it->randomness;
    const cross_stored_key key = stored_key(it, NULL);
    const cross_source source = {unreachable_reader, NULL, size};
    cross_writer *write = unreachable_writer;

    CHECK(refusal(key, size - 1) == CROSS_ERROR_SIGNATURE_LENGTH);
    CHECK(refusal(key, size + 1) == CROSS_ERROR_SIGNATURE_LENGTH);
    CHECK(cross_sign_stream(set, write, NULL, digest, sk, secret, random, memory, room - 1) ==
          CROSS_ERROR_MEMORY);
    CHECK(cross_derive_public_key_stream(set, pk, sk, secret, NULL, 0) == CROSS_ERROR_MEMORY);
    const cross_status wrong_length[] = {
        refusal((cross_stored_key){set, pk, set->public_key_bytes - 1, NULL, 0}, size),
        cross_expand_matrix(set, memory, pk, set->public_key_bytes + 1),
        cross_sign_stream(set, write, NULL, digest, sk, secret - 1, random, memory, room),
        cross_hedge_stream(set, random, digest, sk, secret + 1),
        cross_derive_public_key_stream(set, pk, sk, 0, memory, room),
    };
    for (size_t i = 0; i < sizeof wrong_length / sizeof *wrong_length; i++)
        CHECK(wrong_length[i] == CROSS_ERROR_KEY_LENGTH);
    const cross_status missing[] = {
        refusal((cross_stored_key){NULL, pk, set->public_key_bytes, NULL, 0}, size),
        refusal((cross_stored_key){set, NULL, set->public_key_bytes, NULL, 0}, size),
        cross_verify_stream(NULL, &source, digest, memory, room),
        cross_verify_stream(&key, NULL, digest, memory, room),
        cross_verify_stream(&key, &(cross_source){NULL, NULL, size}, digest, memory, room),
        cross_verify_stream(&key, &source, NULL, memory, room),
        cross_verify_stream(&key, &source, digest, NULL, room),
        cross_expand_matrix(NULL, memory, pk, set->public_key_bytes),
        cross_expand_matrix(set, NULL, pk, set->public_key_bytes),
        cross_sign_stream(NULL, write, NULL, digest, sk, secret, random, memory, room),
        cross_sign_stream(set, NULL, NULL, digest, sk, secret, random, memory, room),
        cross_sign_stream(set, write, NULL, NULL, sk, secret, random, memory, room),
        cross_sign_stream(set, write, NULL, digest, NULL, secret, random, memory, room),
        cross_sign_stream(set, write, NULL, digest, sk, secret, NULL, memory, room),
        cross_hedge_stream(set, NULL, digest, sk, secret),
        cross_hedge_stream(set, random, NULL, sk, secret),
        cross_derive_public_key_stream(set, NULL, sk, secret, memory, room),
    };
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
        CHECK(missing[i] == CROSS_ERROR_ARGUMENT);
    CHECK(cross_stream_memory_bytes(NULL, CROSS_STREAM_SIGN) == 0 && cross_matrix_bytes(NULL) == 0);
    CHECK(cross_stream_memory_bytes(set, CROSS_STREAM_SIGN_FASTER + 1) == 0);
}

static void check_set(const cross_set *set)
{
    CHECK(set != NULL);
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    example it = make_example(set);
    digest_of(set, digest, it.message, sizeof it.message);

    check_signing(&it, digest, CROSS_STREAM_SIGN, NEVER);
    check_signing(&it, digest, CROSS_STREAM_SIGN_FASTER, NEVER);
    check_verifying(&it, digest, NULL, NEVER, CROSS_OK);
    check_keys(&it, digest);
    check_matrix(&it, digest);
    check_refusals(&it, digest);
    if (strstr(set->name, "rsdpg128"))
        check_failures(&it, digest);
    digest[set->digest_bytes - 1] ^= 1;
    check_verifying(&it, digest, NULL, NEVER, CROSS_ERROR_SIGNATURE);
    free_example(&it);
    puts(set->name);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        check_set(cross_set_by_name(argv[i]));
    for (size_t i = 0; argc == 1 && i < CROSS_SET_COUNT; i++)
        check_set(cross_set_at(i));
    return 0;
}
