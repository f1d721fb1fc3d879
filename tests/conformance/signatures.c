/* The contract for signing and verifying: arguments, encodings, sources, digests and randomness. */
#include "checks.h"

static const uint8_t filler[ENGINE_MAX_CONTEXT_BYTES + 1] = {1};
static const uint8_t prehash_bytes[ENGINE_INTERNAL] = {0,  32, 48, 64, 28, 28, 32,
                                                       28, 32, 48, 64, 32, 64};

/* Signing and verifying both give this error, and the signature is zeros. */
static void check_refusal(const example *it, engine_message message, engine_status expected)
{
    example other = fork_example(it);
    other.message = message;
    CHECK(take_step(&other, PRODUCE) == expected && is_zeros(other.output, it->output_bytes));
    CHECK(verdict(&other, it->key, it->output, it->output_bytes) == expected);
    free_outputs(&other);
}

/* If the set has the feature, the message is signed, and the signature is not one of `other`. */
static void check_feature(const example *it, bool offered, engine_message message,
                          engine_message other)
{
    if (!offered) {
        check_refusal(it, message, ENGINE_ERROR_UNSUPPORTED);
        return;
    }
    example own = fork_example(it);
    own.message = message;
    advance(&own, PRODUCE);
    CHECK_OK(verdict(&own, it->key, own.output, it->output_bytes));
    own.message = other;
    REFUSED(verdict(&own, it->key, own.output, it->output_bytes), SIGNATURE);
    free_outputs(&own);
}

static void check_encodings(const example *it)
{
    const engine_message plain = {.bytes = filler, .length = 32};
    check_feature(it, true, (engine_message){0}, (engine_message){.bytes = filler, .length = 1});
    check_refusal(it, (engine_message){.length = 1}, ENGINE_ERROR_ARGUMENT);
    check_refusal(it, (engine_message){.context_length = 1}, ENGINE_ERROR_ARGUMENT);
    const int unknown[] = {-1, ENGINE_DIGEST + 1};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        check_refusal(it, (engine_message){.encoding = unknown[i]}, ENGINE_ERROR_ARGUMENT);

    engine_message message = plain, other = plain;
    message.context = other.context = filler;
    message.context_length = ENGINE_MAX_CONTEXT_BYTES;
    other.context_length = ENGINE_MAX_CONTEXT_BYTES - 1;
    check_feature(it, has(it, ENGINE_CONTEXT), message, other);
    message.context_length++;
    check_refusal(it, message,
                  has(it, ENGINE_CONTEXT) ? ENGINE_ERROR_CONTEXT_LENGTH : ENGINE_ERROR_UNSUPPORTED);

    message = plain;
    message.encoding = other.encoding = ENGINE_INTERNAL;
    check_feature(it, has(it, ENGINE_UNENCODED), message, plain);
    check_refusal(it, other, ENGINE_ERROR_UNSUPPORTED);

    message.encoding = ENGINE_PREHASH_SHA2_256;
    other = plain;
    other.encoding = ENGINE_PREHASH_SHA3_256;
    check_feature(it, has(it, ENGINE_PREHASH), message, other);
    for (message.encoding = ENGINE_PREHASH_SHA2_256; message.encoding < ENGINE_INTERNAL;
         message.encoding++) {
        for (size_t off = 0; off < 3; off++) {
            message.length = prehash_bytes[message.encoding] - 1 + off;
            const engine_status status =
                engine_verify(it->key, it->output, it->output_bytes, &message);
            CHECK(status == (!has(it, ENGINE_PREHASH) ? ENGINE_ERROR_UNSUPPORTED
                             : off == 1               ? ENGINE_ERROR_SIGNATURE
                                                      : ENGINE_ERROR_DIGEST_LENGTH));
        }
    }
}

/* A source that holds its reader to the promises in engine.h. */
typedef struct strict_source {
    const uint8_t *text;
    size_t most, calls, failing, next;
    uint8_t *piece;
} strict_source;

static bool give_piece(void *context, uint64_t offset, const uint8_t **bytes, size_t *length)
{
    strict_source *it = context;
    CHECK((it->failing == 0 || it->calls < it->failing) && offset == it->next);
    *length = MIN(it->most, TEXT_BYTES - offset);
    free(it->piece);
    *bytes = it->piece = resized(it->text + offset, *length, *length);
    it->next = *length > 0 ? offset + *length : 0;
    return ++it->calls != it->failing;
}

/* Returns how many calls the step made. */
static size_t check_step_from_source(example *it, step which, size_t most, size_t failing)
{
    strict_source pieces = {.text = it->text, .most = most, .failing = failing};
    const engine_source from = {give_piece, &pieces};
    it->message = (engine_message){.source = &from};
    CHECK(take_step(it, which) == (failing > 0 ? ENGINE_ERROR_STREAM : ENGINE_OK));
    CHECK(failing == 0 || which != PRODUCE || is_zeros(it->output, it->output_bytes));
    it->message.source = NULL;
    free(pieces.piece);
    return pieces.calls;
}

static void check_sources(const example *it)
{
    const engine_source from = {give_piece, NULL}, broken = {0};
    check_refusal(it, (engine_message){.source = &broken}, ENGINE_ERROR_ARGUMENT);
    check_refusal(it, (engine_message){filler, 1, .source = &from}, ENGINE_ERROR_ARGUMENT);
    check_refusal(it, (engine_message){.source = &from, .encoding = ENGINE_PREHASH_SHA2_256},
                  ENGINE_ERROR_UNSUPPORTED);
    check_refusal(it, (engine_message){.source = &from, .encoding = ENGINE_DIGEST},
                  ENGINE_ERROR_UNSUPPORTED);
    if (!has(it, ENGINE_PIECES)) {
        check_refusal(it, (engine_message){.source = &from}, ENGINE_ERROR_UNSUPPORTED);
        return;
    }
    example other = fork_example(it);
    const size_t calls = check_step_from_source(&other, PRODUCE, TEXT_BYTES, 0);
    for (size_t failing = 1; failing <= calls; failing++)
        check_step_from_source(&other, PRODUCE, TEXT_BYTES, failing);
    check_step_from_source(&other, PRODUCE, 1, 0);
    CHECK(same_outputs(it, &other));
    CHECK(check_step_from_source(&other, USE_PUBLIC, 149, 0) == 4);
    for (size_t failing = 1; failing <= 4; failing++)
        check_step_from_source(&other, USE_PUBLIC, 149, failing);
    free_outputs(&other);
}

static void check_spoilt(const example *it, const engine_digest *state, engine_status expected)
{
    uint8_t digest[ENGINE_MAX_DIGEST_BYTES];
    memset(digest, 0xff, sizeof digest);
    engine_digest later = *state;
    engine_digest_add(&later, filler, 1);
    CHECK(engine_digest_finish(&later, digest) == expected);
    CHECK(is_zeros(digest, it->set.digest_bytes));
    /* No call takes what it left. */
    check_refusal(it, (engine_message){digest, it->set.digest_bytes, .encoding = ENGINE_DIGEST},
                  it->set.digest_bytes > 0 ? ENGINE_ERROR_ARGUMENT : ENGINE_ERROR_UNSUPPORTED);
}

static void check_digests(const example *it)
{
    const size_t length = it->set.digest_bytes;
    uint8_t digest[ENGINE_MAX_DIGEST_BYTES + 1];
    engine_digest state;
    REFUSED(engine_digest_start(NULL, it->key, NULL, 0), ARGUMENT);
    REFUSED(engine_digest_start(&state, NULL, NULL, 0), ARGUMENT);
    engine_digest_add(&state, filler, 1);
    engine_digest_add(NULL, filler, 1);
    REFUSED(engine_digest_finish(&state, digest), ARGUMENT);
    REFUSED(engine_digest_finish(NULL, digest), ARGUMENT);
    const engine_status too_long = length > 0 && has(it, ENGINE_CONTEXT)
                                       ? ENGINE_ERROR_CONTEXT_LENGTH
                                       : ENGINE_ERROR_UNSUPPORTED;
    CHECK(engine_digest_start(&state, it->key, filler, sizeof filler) == too_long);
    check_spoilt(it, &state, too_long);
    if (length == 0)
        return;

    /* A public key starts the same digest, and the state outlives it. */
    example whole = fork_example(it), hashed = fork_example(it);
    whole.message.context = filler;
    whole.message.context_length = has(it, ENGINE_CONTEXT) ? 7 : 0;
    CHECK_OK(take_step(&hashed, LOAD_PUBLIC));
    CHECK_OK(engine_digest_start(&state, hashed.key, filler, whole.message.context_length));
    drop_key(&hashed);
    hashed.key = it->key;
    for (size_t at = 0, piece = 0; at < TEXT_BYTES; at += piece) {
        const size_t wanted = next_random() % 90;
        piece = MIN(wanted, TEXT_BYTES - at);
        engine_digest copy = state;
        engine_wipe(&state, sizeof state);
        engine_digest_add(&copy, NULL, 0);
        engine_digest_add(&copy, it->text + at, piece);
        CHECK_OK(engine_digest_finish(&copy, digest));
        state = copy;
    }
    hashed.message = (engine_message){digest, length, .encoding = ENGINE_DIGEST};
    advance(&whole, PRODUCE);
    advance(&hashed, PRODUCE);
    CHECK(same_outputs(&whole, &hashed));
    advance(&hashed, USE_PUBLIC);
    for (hashed.message.length = length - 1; hashed.message.length <= length + 1;
         hashed.message.length += 2)
        check_refusal(it, hashed.message, ENGINE_ERROR_DIGEST_LENGTH);
    check_refusal(it, (engine_message){digest, length, NULL, filler, 1, ENGINE_DIGEST},
                  ENGINE_ERROR_UNSUPPORTED);
    REFUSED(engine_digest_finish(&state, NULL), ARGUMENT);
    engine_digest_add(&state, NULL, 1);
    check_spoilt(it, &state, ENGINE_ERROR_ARGUMENT);
    free_outputs(&whole);
    free_outputs(&hashed);
}

#define NO_SIGNATURE(call, why) ZEROED(out, it->output_bytes, call, why)
#define SIGN(...) engine_sign_with(it->key, out, &it->message, &(engine_signing){__VA_ARGS__})

static void check_ways_to_sign(const example *it, uint8_t *out)
{
    const uint64_t past_any = UINT64_MAX;
    NO_SIGNATURE(engine_sign_with(it->key, out, &it->message, NULL), ARGUMENT);
    NO_SIGNATURE(SIGN(true, filler, NULL), ARGUMENT);
    NO_SIGNATURE(SIGN(true, NULL, &it->index), ARGUMENT);
    NO_SIGNATURE(SIGN(false, filler, &it->index), ARGUMENT);
    if (has(it, ENGINE_STATEFUL)) {
        NO_SIGNATURE(engine_sign(it->key, out, &it->message), UNSUPPORTED);
        NO_SIGNATURE(SIGN(.hazardous_index = &past_any), ARGUMENT);
        CHECK_OK(SIGN(.hazardous_index = &(uint64_t){it->index + 1}));
        CHECK(memcmp(out, it->output, it->output_bytes) != 0);
        CHECK_OK(verdict(it, it->key, out, it->output_bytes));
    } else {
        NO_SIGNATURE(SIGN(.hazardous_index = &it->index), UNSUPPORTED);
    }
    if (it->set.randomness_bytes == 0)
        NO_SIGNATURE(SIGN(.hazardous_randomness = filler), UNSUPPORTED);
    if (!has(it, ENGINE_DETERMINISTIC)) {
        NO_SIGNATURE(SIGN(.deterministic = true), UNSUPPORTED);
        return;
    }
    const size_t draws = source.draws;
    CHECK_OK(SIGN(.deterministic = true));
    uint8_t *first = resized(out, it->output_bytes, it->output_bytes);
    CHECK_OK(SIGN(.deterministic = true));
    CHECK(memcmp(out, first, it->output_bytes) == 0 && source.draws == draws);
    CHECK_OK(verdict(it, it->key, out, it->output_bytes));
    free(first);
}

/* A signature starts with a salt or a commitment. It changes with what is drawn, and when the
 * source is stuck, still with the message. */
static void check_hedging(const example *it)
{
    enum { SALT_BYTES = 16 };
    example first = fork_example(it), second = fork_example(it);
    advance(&first, PRODUCE_DRAWN);
    CHECK_OK(verdict(it, it->key, first.output, it->output_bytes));
    second.message.length--;
    advance(&second, PRODUCE_DRAWN);
    CHECK(memcmp(first.output, second.output, SALT_BYTES) != 0);
    second.message.length++;
    it->randomness[it->set.randomness_bytes - 1] ^= 1;
    advance(&second, PRODUCE_DRAWN);
    it->randomness[it->set.randomness_bytes - 1] ^= 1;
    CHECK(memcmp(first.output, second.output, SALT_BYTES) != 0);
    free_outputs(&first);
    free_outputs(&second);
}

static void check_arguments(const example *it, uint8_t *out)
{
    const size_t length = it->output_bytes;
    const engine_signing how = {.hazardous_index = has(it, ENGINE_STATEFUL) ? &it->index : NULL};
    REFUSED(engine_sign(NULL, out, &it->message), ARGUMENT);
    REFUSED(engine_sign_with(it->key, NULL, &it->message, &how), ARGUMENT);
    NO_SIGNATURE(engine_sign_with(it->key, out, NULL, &how), ARGUMENT);
    REFUSED(engine_verify(NULL, it->output, length, &it->message), ARGUMENT);
    REFUSED(engine_verify(it->key, NULL, length, &it->message), ARGUMENT);
    REFUSED(engine_verify(it->key, NULL, 0, &it->message), LENGTH);
    REFUSED(engine_verify(it->key, it->output, length, NULL), ARGUMENT);
    REFUSED(engine_encapsulate(it->key, out, out), UNSUPPORTED);
    REFUSED(engine_encapsulate_with(it->key, out, out, filler), UNSUPPORTED);
    REFUSED(engine_decapsulate(it->key, out, it->output, length), UNSUPPORTED);

    example other = *it;
    CHECK_OK(take_step(&other, LOAD_PUBLIC));
    NO_SIGNATURE(engine_sign_with(other.key, out, &it->message, &how), NO_SECRET);
    drop_key(&other);
}

void check_signatures(example *it)
{
    uint8_t *out = random_bytes(it->output_bytes);
    check_arguments(it, out);
    check_ways_to_sign(it, out);
    check_encodings(it);
    check_sources(it);
    check_digests(it);
    if (it->set.randomness_bytes > 0)
        check_hedging(it);
    free(out);
}
