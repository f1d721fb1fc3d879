/* crosstls/fixed.h on this CPU, given the files of embedded/measure/host.c: what it promises about
 * readers, writers, sources and bad arguments. */
#include <crosstls/fixed.h>
#include <string.h>

#include "../../embedded/measure/files.h"

#define EXPECT(call, status) require((call) == ENGINE_##status, #call)

/* How often a byte of the signature may be read. */
#ifndef READINGS
#define READINGS 1
#endif

static uint8_t key[FIXED_PUBLIC_KEY_BYTES], signature[FIXED_SIGNATURE_BYTES], text[1000];
static uint8_t asked[sizeof signature];
static size_t signature_length, text_length, calls, failing_call;
/* In this reading, that byte has another value. */
static size_t changing_reading, changing_byte;

static bool goes_on(void)
{
    require(failing_call == 0 || calls < failing_call, "a callback was called after one failed");
    return ++calls != failing_call;
}

static bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    require(offset + length <= signature_length, "a read goes past the end");
    for (size_t i = offset; i < offset + length; i++)
        require(asked[i]++ < READINGS, "a byte is read too often");
    memcpy(bytes, signature + offset, length);
    if (changing_byte - offset < length && asked[changing_byte] == changing_reading)
        bytes[changing_byte - offset] ^= 1;
    return goes_on();
}

static bool piece(void *unused, uint64_t offset, const uint8_t **bytes, size_t *length)
{
    (void)unused;
    const size_t most = 1 + offset * 7 % 199;
    *bytes = text + offset;
    *length = text_length - offset < most ? text_length - offset : most;
    return goes_on();
}

static const engine_source source = {piece, NULL};
static const engine_message in_pieces = {.source = &source};

static engine_status verify(const engine_message *message, size_t fail_at)
{
    memset(asked, 0, sizeof asked);
    calls = 0, failing_call = fail_at;
    return fixed_verify(key, &(fixed_reader){read_signature, NULL, signature_length}, message);
}

static void check_verifying(void)
{
    const engine_message whole = {.bytes = text, .length = text_length};
    EXPECT(verify(&whole, 0), OK);
    EXPECT(verify(&in_pieces, 0), OK);
    require(memchr(asked, 0, signature_length) == NULL, "a byte is never read");
    for (size_t all = calls, call = 1; call <= all; call += call < 20 ? 1 : 1 + (all - call) / 4)
        EXPECT(verify(&in_pieces, call), ERROR_STREAM);

    for (changing_reading = READINGS; READINGS > 1 && changing_reading > 0; changing_reading--) {
        for (changing_byte = 100; changing_byte < signature_length - 100; changing_byte += 499)
            EXPECT(verify(&whole, 0), ERROR_STREAM);
    }
    changing_reading = 0;
    for (size_t at = 0; at < signature_length; at += at < 12 ? 1 : signature_length / 23) {
        signature[at] ^= 0x40;
        EXPECT(verify(&whole, 0), ERROR_SIGNATURE);
        signature[at] ^= 0x40;
    }
    for (size_t at = 0; at < sizeof key; at += at < 12 ? 1 : 9) {
        key[at] ^= 1;
        require(verify(&whole, 0) != ENGINE_OK, "another key accepts the signature");
        key[at] ^= 1;
    }
    EXPECT(verify(&(engine_message){0}, 0), ERROR_SIGNATURE);
    EXPECT(verify(NULL, 0), ERROR_ARGUMENT);
    EXPECT(verify(&(engine_message){.length = 1}, 0), ERROR_ARGUMENT);
    EXPECT(verify(&(engine_message){text, 32, .encoding = ENGINE_DIGEST}, 0), ERROR_UNSUPPORTED);
    require(
        verify(&(engine_message){text, text_length, NULL, text, 1, ENGINE_PURE}, 0) ==
            (FIXED_FEATURES & ENGINE_CONTEXT ? ENGINE_ERROR_SIGNATURE : ENGINE_ERROR_UNSUPPORTED),
        "a context is ignored");
    EXPECT(fixed_verify(key, NULL, &whole), ERROR_ARGUMENT);
    EXPECT(fixed_verify(key, &(fixed_reader){0}, &whole), ERROR_ARGUMENT);
    signature_length--;
    require(verify(&whole, 0) != ENGINE_OK, "a short signature is accepted");
    signature_length++;
}

#if FIXED_SEED_BYTES
static bool write_signature(void *unused, const uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(signature + signature_length, bytes, length);
    signature_length += length;
    return goes_on();
}

static void check_signing(void)
{
    static uint8_t secret[FIXED_SECRET_KEY_BYTES], randomness[FIXED_RANDOMNESS_BYTES];
    static uint8_t first[sizeof signature];
    const fixed_writer writer = {write_signature, NULL};
    load("seed", secret, FIXED_SEED_BYTES);
    EXPECT(fixed_derive_keys(first, secret, secret), OK);
    require(memcmp(first, key, sizeof key) == 0, "the key is not the host's");

    calls = signature_length = failing_call = 0;
    EXPECT(fixed_sign(secret, &writer, &in_pieces, randomness), OK);
    const size_t all = calls, step = all < 40 ? 1 : 13;
    for (size_t call = 0; call < 40 && call < all; call += step) {
        calls = signature_length = 0, failing_call = 1 + call;
        EXPECT(fixed_sign(secret, &writer, &in_pieces, randomness), ERROR_STREAM);
    }
    /* The same randomness must not give two messages the same start. */
    for (size_t turn = 0; turn < 2; turn++, text[0] ^= 1) {
        memcpy(first, signature, sizeof first);
        calls = signature_length = failing_call = 0;
        EXPECT(fixed_sign(secret, &writer, &in_pieces, randomness), OK);
        EXPECT(verify(&in_pieces, 0), OK);
    }
    require(memcmp(first, signature, 16) != 0, "the randomness is not hedged");

    EXPECT(fixed_sign(secret, &writer, &in_pieces, NULL), ERROR_ARGUMENT);
    EXPECT(fixed_sign(secret, NULL, &in_pieces, randomness), ERROR_ARGUMENT);
    EXPECT(fixed_derive_keys(key, secret, NULL), ERROR_ARGUMENT);
    static const uint8_t zeros[sizeof key + sizeof secret];
    require(memcmp(key, zeros, sizeof key) == 0 && memcmp(secret, zeros, sizeof secret) == 0,
            "an output is not zeroed");
}
#endif

int main(void)
{
    require(load("public_key", key, sizeof key) == sizeof key, "the key has another size");
    signature_length = load("signature", signature, sizeof signature);
    text_length = load("message", text, sizeof text);
    check_verifying();
#if FIXED_EXPANDED_BYTES
    static uint8_t expanded[FIXED_EXPANDED_BYTES];
    const fixed_reader reader = {read_signature, NULL, signature_length};
    EXPECT(fixed_expand(expanded, key), OK);
    expanded[9] ^= 1;
    calls = failing_call = 0;
    EXPECT(fixed_verify_expanded(key, expanded, &reader, &in_pieces), ERROR_KEY);
    EXPECT(fixed_verify_expanded(key, NULL, &reader, &in_pieces), ERROR_ARGUMENT);
#endif
#if FIXED_SEED_BYTES
    check_signing();
#endif
    return 0;
}
