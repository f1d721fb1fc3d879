/* Fuzzes the parsers of names, keys, signatures and ciphertexts.
 *
 * Random bytes almost never get past the first checks, so an input is a list of edits to something
 * valid. Its first byte picks the target, and its second may change the length. run_fuzzer draws as
 * many inputs as its setting says, from a fixed seed, and prints how many were accepted and
 * refused. libFuzzer finds its own, for the set that FUZZED_SET names. */
#include "checks.h"

enum { EDIT_BYTES = 4, RESIZES = 224 };
enum { NAME, PUBLIC_KEY, SECRET_KEY, OUTPUT, OUTPUT_OF_FAMILY, TARGETS };

typedef struct edited {
    uint8_t *bytes;
    size_t length;
    bool unchanged;
} edited;

/* An edit is a position of three bytes, whose top bit picks the ends, and a byte to XOR in. */
static edited edit(const void *valid, size_t length, const uint8_t *data, size_t size)
{
    const size_t new_length = data[0] < RESIZES ? length : (length + 2) * (data[0] - RESIZES) / 31;
    edited it = {resized(valid, length, new_length), new_length, false};
    for (data++, size--; size >= EDIT_BYTES && new_length > 0; size -= EDIT_BYTES) {
        const size_t anywhere = (size_t)(data[0] | data[1] << 8 | data[2] << 16);
        const size_t near_an_end = 64 * new_length + data[0] % 128 - 64;
        it.bytes[(data[2] & 0x80 ? near_an_end : anywhere) % new_length] ^= data[3];
        data += EDIT_BYTES;
    }
    it.unchanged = new_length == length && memcmp(it.bytes, valid, length) == 0;
    return it;
}

/* Whatever is accepted has a name that gives the same set again. */
static bool try_name(edited input)
{
    engine_set set, again;
    const char *why = NULL;
    char *name = (char *)resized(input.bytes, input.length, input.length + 1);
    const engine_status status = engine_set_named(&set, name, &why);
    free(name);
    if (status != ENGINE_OK) {
        CHECK(status == ENGINE_ERROR_NAME && why != NULL && !input.unchanged);
        return false;
    }
    CHECK_OK(engine_set_named(&again, set.name, NULL));
    CHECK(strcmp(again.name, set.name) == 0 && again.signature_bytes == set.signature_bytes);
    return true;
}

static bool is_refused_key(engine_status status, const engine_key *key, edited input)
{
    CHECK((status == ENGINE_OK) == (key != NULL));
    CHECK(status == ENGINE_OK ||
          (!input.unchanged && (status == ENGINE_ERROR_KEY || status == ENGINE_ERROR_KEY_LENGTH)));
    return status != ENGINE_OK;
}

/* A key that passes the cheap check on loading also expands. */
static bool try_public_key(const example *valid, const engine_set *set, edited input)
{
    example it = fork_example(valid);
    const engine_status status =
        engine_key_from_public(&it.key, set, input.bytes, input.length, &it.options);
    if (!is_refused_key(status, it.key, input)) {
        CHECK(memcmp(engine_key_public(it.key, NULL), input.bytes, input.length) == 0);
        CHECK(engine_key_native(it.key) != NULL);
        if (is_kem(valid))
            advance(&it, USE_PUBLIC);
        else
            CHECK(verdict(valid, it.key, valid->output, it.output_bytes) ==
                  (input.unchanged ? ENGINE_OK : ENGINE_ERROR_SIGNATURE));
    }
    drop_key(&it);
    free_outputs(&it);
    return status == ENGINE_OK;
}

/* A key that passes engine_key_check has a well-formed public key, and works. */
static bool try_secret_key(const example *valid, edited input, bool use)
{
    example it = fork_example(valid);
    engine_status status =
        engine_key_from_secret(&it.key, &it.set, input.bytes, input.length, &it.options);
    if (!is_refused_key(status, it.key, input)) {
        status = engine_key_check(it.key);
        CHECK(status == ENGINE_OK || (status == ENGINE_ERROR_KEY && !input.unchanged));
        const engine_status used = use ? take_step(&it, PRODUCE) : ENGINE_ERROR_KEY;
        const engine_status judged =
            used == ENGINE_OK ? verdict(&it, it.key, it.output, it.output_bytes) : used;
        CHECK(!use || status != ENGINE_OK || judged == ENGINE_OK);
    }
    if (status == ENGINE_OK) {
        engine_key *public = NULL;
        CHECK_OK(engine_key_from_public(&public, &it.set, engine_key_public(it.key, NULL),
                                        it.set.public_key_bytes, NULL));
        engine_key_free(public);
    }
    drop_key(&it);
    free_outputs(&it);
    return status == ENGINE_OK;
}

static bool try_output(const example *valid, const engine_set *set, edited input)
{
    engine_key *key = NULL;
    if (!is_kem(valid))
        CHECK_OK(engine_key_from_public(&key, set, valid->public_key, valid->set.public_key_bytes,
                                        NULL));
    const engine_status status = verdict(valid, key ? key : valid->key, input.bytes, input.length);
    CHECK((status == ENGINE_OK) == input.unchanged);
    CHECK(status == ENGINE_OK || status == ENGINE_ERROR_SIGNATURE ||
          status == ENGINE_ERROR_LENGTH || (is_kem(valid) && status == ENGINE_ERROR_CIPHERTEXT));
    engine_key_free(key);
    return status == ENGINE_OK;
}

static bool try_input(const example *valid, const uint8_t *data, size_t size)
{
    const engine_set *set = &valid->set;
    const size_t target = data[0] % TARGETS;
    const void *const sources[] = {set->name, valid->public_key, valid->secret_key, valid->output,
                                   valid->output};
    const size_t lengths[] = {strlen(set->name), set->public_key_bytes, set->secret_key_bytes,
                              valid->output_bytes, valid->output_bytes};
    engine_set family;
    if ((target == OUTPUT_OF_FAMILY || data[0] & 0x80) && family_of(&family, valid))
        set = &family;
    const edited input = edit(sources[target], lengths[target], data + 1, size - 1);
    const bool accepted = target == NAME         ? try_name(input)
                          : target == PUBLIC_KEY ? try_public_key(valid, set, input)
                          : target == SECRET_KEY ? try_secret_key(valid, input, data[0] < 32)
                                                 : try_output(valid, set, input);
    free(input.bytes);
    return accepted;
}

void run_fuzzer(const char *setting, const char *set)
{
    example valid = make_example(set);
    size_t counts[2] = {0};
    for (size_t runs = strtoul(setting, NULL, 10); runs > 0; runs--) {
        uint8_t data[2 + 4 * EDIT_BYTES];
        fill_random(data, sizeof data);
        counts[try_input(&valid, data, 2 + next_random() % 5 * EDIT_BYTES)]++;
    }
    printf("%zu %zu\n", counts[true], counts[false]);
    free_example(&valid);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static example valid;
    if (valid.key == NULL)
        valid = make_example(getenv("FUZZED_SET"));
    if (size >= 2)
        try_input(&valid, data, size);
    return 0;
}
