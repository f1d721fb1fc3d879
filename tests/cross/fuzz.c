/* libFuzzer target for key parsing and verification.
 *
 * Random bytes almost never get past the first checks, so an input is a list of edits to a valid
 * key and signature. Its first byte picks the set and the back end; its second, what to do. */
#include <stdbool.h>
#include <string.h>

#include "backend.h"
#include "check.h"

enum { EDIT_BYTES = 4, RAW_KEY = 0, RAW_SIGNATURE = 1, EDITS = 2 };

static const char *chosen;

/* The linker's --wrap lets each input choose, although the library reads CROSS_BACKEND once. */
const engine_backend *__wrap_engine_backend_chosen(engine_choice *choice)
{
    return engine_backend_named(choice->work, chosen);
}

static uint8_t *copy_of(const uint8_t *bytes, size_t length)
{
    uint8_t *copy = malloc(length);
    CHECK(copy != NULL);
    return memcpy(copy, bytes, length);
}

static void parse_key(const cross_set *set, const uint8_t *data, size_t size)
{
    cross_key *key = NULL;
    const cross_status status = cross_key_from_public(&key, set, data, size);
    CHECK(status == cross_check_public_key(set, data, size));
    CHECK((status == CROSS_OK) == (key != NULL));
    CHECK(key == NULL || memcmp(cross_key_public(key), data, size) == 0);
    cross_key_free(key);

    if (cross_key_from_secret(&key, set, data, size) == CROSS_OK)
        CHECK_OK(cross_check_public_key(set, cross_key_public(key), set->public_key_bytes));
    cross_key_free(key);
}

/* An edit is a position of three bytes, and a byte to XOR in. Only the original may verify. */
static void verify_edited(const example *valid, const uint8_t *data, size_t size,
                          cross_status (*verify)(const example *))
{
    const size_t key_bytes = valid->set->public_key_bytes;
    const size_t signature_bytes = valid->set->signature_bytes;
    example it = *valid;
    it.public_key = copy_of(valid->public_key, key_bytes);
    it.signature = copy_of(valid->signature, signature_bytes);
    for (; size >= EDIT_BYTES; data += EDIT_BYTES, size -= EDIT_BYTES) {
        const size_t at =
            (size_t)(data[0] | data[1] << 8 | data[2] << 16) % (key_bytes + signature_bytes);
        *(at < key_bytes ? it.public_key + at : it.signature + (at - key_bytes)) ^= data[3];
    }
    const bool unchanged = memcmp(it.public_key, valid->public_key, key_bytes) == 0 &&
                           memcmp(it.signature, valid->signature, signature_bytes) == 0;
    CHECK((verify(&it) == CROSS_OK) == unchanged);
    free(it.public_key);
    free(it.signature);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static example examples[CROSS_SET_COUNT];
    if (size < 2)
        return 0;
    for (size_t i = 0; i < CROSS_SET_COUNT && examples[i].set == NULL; i++)
        examples[i] = make_example(cross_set_at(i));
    const example *valid = &examples[data[0] % CROSS_SET_COUNT];
    const cross_set *set = valid->set;
    chosen = cross_backend_at(data[0] >> 6);

    if (data[1] % 3 == RAW_KEY)
        parse_key(set, data + 2, size - 2);
    if (data[1] % 3 == RAW_SIGNATURE)
        CHECK(cross_verify(set, data + 2, size - 2, valid->message, sizeof valid->message,
                           valid->public_key, set->public_key_bytes) != CROSS_OK);
    if (data[1] % 3 == EDITS)
        verify_edited(valid, data + 2, size - 2,
                      data[1] % 2 ? verify_example_streamed : verify_example);
    return 0;
}
