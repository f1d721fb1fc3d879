/* Each wrong argument gets its own status, and leaves the output alone. */
#include "example.h"

#define REFUSED(call, why) CHECK((call) == SLHDSA_ERROR_##why)

static void check_names(void)
{
    for (size_t i = 0; i < SLHDSA_SET_COUNT; i++) {
        const slhdsa_set *set = slhdsa_set_at(i);
        CHECK(slhdsa_set_by_name(set->name) == set);
        CHECK(set->category == (strstr(set->name, "128") ? 1U : strstr(set->name, "192") ? 3 : 5));
        CHECK(set->signature_bytes <= SLHDSA_MAX_SIGNATURE_BYTES);
    }
    CHECK(slhdsa_set_at(SLHDSA_SET_COUNT) == NULL);
    CHECK(slhdsa_set_by_name("slh_dsa_shake_256F") == slhdsa_set_at(11));
    CHECK(slhdsa_set_by_name("SPHINCS+-SHA2-128s-simple") == slhdsa_set_at(12));
    const char *unknown[] = {NULL, "", "-", "SLH-DSA-SHA2-128", "SLH-DSA-SHA2-128ss"};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        CHECK(slhdsa_set_by_name(unknown[i]) == NULL);
    for (slhdsa_status status = SLHDSA_OK; status <= SLHDSA_ERROR_STREAM; status++)
        CHECK(strcmp(slhdsa_status_text(status), slhdsa_status_text(status + 1)) != 0);
}

static void check_lengths(const example *it)
{
    const slhdsa_set *set = it->set;
    slhdsa_key *key = NULL;
    for (int step = -1; step <= 1; step += 2) {
        const size_t off = (size_t)step;
        const size_t secret = set->secret_key_bytes + off, public = set->public_key_bytes + off;
        REFUSED(slhdsa_derive_keys(set, it->public_key, it->secret_key, it->seed,
                                   set->seed_bytes + off),
                KEY_LENGTH);
        REFUSED(slhdsa_check_secret_key(set, it->secret_key, secret), KEY_LENGTH);
        REFUSED(slhdsa_sign(set, it->signature, &it->message, it->secret_key, secret), KEY_LENGTH);
        REFUSED(
            slhdsa_sign_stream(set, write_tape, NULL, &it->message, it->secret_key, secret, NULL),
            KEY_LENGTH);
        REFUSED(slhdsa_verify(set, it->signature, set->signature_bytes, &it->message,
                              it->public_key, public),
                KEY_LENGTH);
        REFUSED(slhdsa_verify_stream(set, read_tape, NULL, &it->message, it->public_key, public),
                KEY_LENGTH);
        REFUSED(slhdsa_verify(set, it->signature, set->signature_bytes + off, &it->message,
                              it->public_key, set->public_key_bytes),
                SIGNATURE_LENGTH);
        REFUSED(slhdsa_key_from_secret(&key, set, it->secret_key, secret, NULL), KEY_LENGTH);
        REFUSED(slhdsa_key_from_public(&key, set, it->public_key, public, NULL), KEY_LENGTH);
        REFUSED(slhdsa_key_from_seed(&key, set, it->seed, set->seed_bytes + off, NULL), KEY_LENGTH);
    }
    REFUSED(slhdsa_verify(set, NULL, 0, &it->message, it->public_key, set->public_key_bytes),
            SIGNATURE_LENGTH);
    CHECK(key == NULL);
}

static void check_null(const example *it)
{
    const slhdsa_set *set = it->set;
    const size_t secret = set->secret_key_bytes, public = set->public_key_bytes;
    slhdsa_key *key = NULL;
    REFUSED(slhdsa_generate(NULL, it->public_key, it->secret_key), ARGUMENT);
    REFUSED(slhdsa_generate(set, NULL, it->secret_key), ARGUMENT);
    REFUSED(slhdsa_generate(set, it->public_key, NULL), ARGUMENT);
    REFUSED(slhdsa_check_secret_key(NULL, it->secret_key, secret), ARGUMENT);
    REFUSED(slhdsa_check_secret_key(set, NULL, secret), ARGUMENT);
    REFUSED(slhdsa_sign(NULL, it->signature, &it->message, it->secret_key, secret), ARGUMENT);
    REFUSED(slhdsa_sign(set, NULL, &it->message, it->secret_key, secret), ARGUMENT);
    REFUSED(slhdsa_sign(set, it->signature, NULL, it->secret_key, secret), ARGUMENT);
    REFUSED(slhdsa_sign(set, it->signature, &it->message, NULL, secret), ARGUMENT);
    REFUSED(slhdsa_sign_stream(set, NULL, NULL, &it->message, it->secret_key, secret, NULL),
            ARGUMENT);
    REFUSED(slhdsa_verify(NULL, it->signature, 0, &it->message, it->public_key, public), ARGUMENT);
    REFUSED(slhdsa_verify(set, NULL, set->signature_bytes, &it->message, it->public_key, public),
            ARGUMENT);
    REFUSED(slhdsa_verify_stream(set, NULL, NULL, &it->message, it->public_key, public), ARGUMENT);
    REFUSED(slhdsa_key_from_public(NULL, set, it->public_key, public, NULL), ARGUMENT);
    REFUSED(slhdsa_key_from_public(&key, set, NULL, public, NULL), ARGUMENT);
    REFUSED(slhdsa_key_sign(NULL, it->signature, &it->message), ARGUMENT);
    REFUSED(slhdsa_key_verify(NULL, it->signature, set->signature_bytes, &it->message), ARGUMENT);
    REFUSED(slhdsa_key_export(NULL, it->secret_key), ARGUMENT);
    REFUSED(slhdsa_key_check(NULL), ARGUMENT);
    REFUSED(slhdsa_key_warm(NULL), ARGUMENT);
    slhdsa_key_free(NULL);
}

static void check_message(example it, slhdsa_message message, slhdsa_status expected)
{
    it.message = message;
    CHECK(sign_example(&it, NULL) == expected);
    CHECK(stream_out(&it, 0) == expected);
    CHECK(verify_example(&it) == expected);
    CHECK(stream_in(&it, 0) == expected);
}

static void check_messages(const example *it)
{
    static const uint8_t text[256];
    const slhdsa_status sphincs = SLHDSA_ERROR_ENCODING;
    const bool bare = it->set->sphincs;
    check_message(*it, (slhdsa_message){.length = 1}, SLHDSA_ERROR_ARGUMENT);
    check_message(*it, (slhdsa_message){.context_length = 1}, SLHDSA_ERROR_ARGUMENT);
    check_message(*it, (slhdsa_message){.encoding = SLHDSA_INTERNAL + 1}, SLHDSA_ERROR_ARGUMENT);
    check_message(*it, (slhdsa_message){text, 1, text, 1, SLHDSA_INTERNAL}, SLHDSA_ERROR_ENCODING);
    check_message(*it, (slhdsa_message){text, 1, text, 256, SLHDSA_PURE},
                  bare ? sphincs : SLHDSA_ERROR_CONTEXT_LENGTH);
    for (slhdsa_encoding hash = SLHDSA_PREHASH_SHA2_256; hash < SLHDSA_INTERNAL; hash++) {
        for (size_t length = slhdsa_digest_bytes(hash) - 1, i = 0; i < 2; i++, length += 2)
            check_message(*it, (slhdsa_message){text, length, NULL, 0, hash},
                          bare ? sphincs : SLHDSA_ERROR_DIGEST_LENGTH);
    }
}

/* A change to any part but SK.prf makes the root wrong. */
static void check_wrong_roots(const example *it)
{
    const size_t n = it->set->randomness_bytes;
    for (size_t part = 0; part < 4; part++) {
        const slhdsa_status expected = part == 1 ? SLHDSA_OK : SLHDSA_ERROR_KEY_MISMATCH;
        it->secret_key[(part + 1) * n - 1] ^= 1;
        slhdsa_key *key = key_of(it, NULL);
        CHECK(slhdsa_check_secret_key(it->set, it->secret_key, 4 * n) == expected);
        CHECK(slhdsa_key_check(key) == expected);
        if (part == 3) {
            example apart = *it;
            apart.signature = random_bytes(it->set->signature_bytes);
            CHECK(stream_out(&apart, it->set->signature_bytes) == expected);
            CHECK(slhdsa_key_sign(key, it->signature, &it->message) == expected);
            free(apart.signature);
        }
        slhdsa_key_free(key);
        it->secret_key[(part + 1) * n - 1] ^= 1;
    }
}

static void check_keys(const example *it)
{
    const slhdsa_set *set = it->set;
    slhdsa_key *key = NULL;
    REFUSED(slhdsa_key_from_seed(&key, set, it->seed, set->seed_bytes,
                                 &(slhdsa_key_options){.backend = "abacus"}),
            BACKEND);
    if (!set->shake)
        REFUSED(slhdsa_key_from_seed(&key, set, it->seed, set->seed_bytes,
                                     &(slhdsa_key_options){.masked = true}),
                MASKING);
    CHECK_OK(slhdsa_key_from_public(&key, set, it->public_key, set->public_key_bytes, NULL));
    REFUSED(slhdsa_key_sign(key, it->signature, &it->message), NO_SECRET);
    REFUSED(slhdsa_key_export(key, it->secret_key), NO_SECRET);
    REFUSED(slhdsa_key_check(key), NO_SECRET);
    REFUSED(slhdsa_key_warm(key), NO_SECRET);
    CHECK_OK(slhdsa_key_verify(key, it->signature, set->signature_bytes, &it->message));
    slhdsa_key_free(key);
}

/* Streams that end in R, in FORS, in the first layer's chains, and in the last path. */
static void check_short_streams(const example *it)
{
    const size_t whole = it->set->signature_bytes;
    const size_t lengths[] = {0, 100, whole / 4 + 300, whole - 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        REFUSED(stream_in(it, lengths[i]), STREAM);
        REFUSED(stream_out(it, lengths[i]), STREAM);
    }
}

/* Gives its bytes one at a time, and fails once `calls` are used up. */
typedef struct trickle {
    const slhdsa_message *message;
    int calls;
} trickle;

static bool next_byte(void *context, uint64_t offset, const uint8_t **bytes, size_t *length)
{
    trickle *it = context;
    CHECK(it->calls >= 0);
    *bytes = it->message->bytes + offset;
    *length = offset < it->message->length;
    return it->calls-- > 0;
}

static void check_sources(const example *it)
{
    const slhdsa_set *set = it->set;
    const slhdsa_message head = {.bytes = it->message.bytes, .length = 2};
    const slhdsa_message tail = {.bytes = head.bytes + 2, .length = it->message.length - 2};
    const slhdsa_message prehash = {.encoding = SLHDSA_PREHASH_SHA2_256};
    const int pass = (int)tail.length + 1;
    trickle bytes = {&tail, 0};
    const slhdsa_source source = {next_byte, &bytes};
    slhdsa_key *key = key_of(it, &(slhdsa_key_options){.verify_after_sign = true});
    uint8_t *made = random_bytes(set->signature_bytes);

    REFUSED(slhdsa_key_sign_source(key, made, &head, NULL, it->randomness), ARGUMENT);
    REFUSED(slhdsa_key_sign_source(key, made, &head, &source, NULL), ARGUMENT);
    REFUSED(slhdsa_key_sign_source(key, made, &prehash, &source, it->randomness), ENCODING);
    for (int passes = 1; passes <= 3; passes++) {
        bytes.calls = passes * pass - 1;
        REFUSED(slhdsa_key_sign_source(key, made, &head, &source, it->randomness), STREAM);
        CHECK(memcmp(made, it->signature, set->randomness_bytes) != 0);
    }
    bytes.calls = 4 * pass;
    CHECK_OK(slhdsa_key_sign_source(key, made, &head, &source, it->randomness));
    CHECK(memcmp(made, it->signature, set->signature_bytes) == 0);
    CHECK_OK(slhdsa_verify_source(set, made, set->signature_bytes, &head, &source, it->public_key,
                                  set->public_key_bytes));
    bytes.calls = pass - 1;
    REFUSED(slhdsa_verify_source(set, made, set->signature_bytes, &head, &source, it->public_key,
                                 set->public_key_bytes),
            STREAM);
    free(made);
    slhdsa_key_free(key);
}

int main(int argc, char **argv)
{
    check_names();
    slhdsa_wipe(NULL, 8);
    for (int i = 1; i < argc; i++) {
        example it = signed_example(slhdsa_set_by_name(argv[i]));
        check_lengths(&it);
        check_null(&it);
        check_messages(&it);
        check_wrong_roots(&it);
        check_keys(&it);
        check_sources(&it);
        check_short_streams(&it);
        CHECK_OK(verify_example(&it));
        free_example(&it);
    }
    return 0;
}
