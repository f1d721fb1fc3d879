#include "exchange.h"

enum { M = 12, N = 3488, T = 64, CIPHERTEXT_BYTES = MCELIECE_CIPHERTEXT_BYTES(M, T) };
enum { NONCE_BYTES = 32, PIECE_BYTES = 256 };

static const cthash_keccak *const keccak = &cthash_keccak_portable;

static bool expect(exchange *it, bool condition, const char *error)
{
    if (!condition && it->error == NULL)
        it->error = error;
    return it->error == NULL;
}

static bool expect_ok(exchange *it, engine_status status)
{
    return expect(it, status == ENGINE_OK, engine_status_text(status));
}

bool exchange_send(void *context, const uint8_t *bytes, size_t length)
{
    exchange *it = context;
    cthash_absorb(&it->transcript, bytes, length);
    for (size_t at = 0, moved; at < length && it->error == NULL; at += moved) {
        moved = platform_send(bytes + at, length - at);
        expect(it, moved > 0, "the peer stopped reading");
    }
    return it->error == NULL;
}

bool exchange_receive(void *context, uint8_t *bytes, size_t length)
{
    exchange *it = context;
    for (size_t at = 0, moved; at < length && it->error == NULL; at += moved) {
        moved = platform_receive(bytes + at, length - at);
        cthash_absorb(&it->transcript, bytes + at, moved);
        expect(it, moved > 0, "the peer's stream was cut short");
    }
    return it->error == NULL;
}

static const uint8_t *hash_so_far(exchange *it)
{
    cthash_sponge copy = it->transcript;
    cthash_finish(&copy, SHAKE_SUFFIX);
    cthash_squeeze(&copy, it->hash, sizeof it->hash);
    return it->hash;
}

static bool draw(exchange *it, uint8_t *bytes, size_t length)
{
    return expect_ok(it,
                     platform_random(NULL, bytes, length) ? ENGINE_OK : ENGINE_ERROR_RANDOMNESS);
}

static bool send_text(exchange *it, const char *text)
{
    return exchange_send(it, (const uint8_t *)text, strlen(text) + 1);
}

static bool receive_text(exchange *it, const char *text, const char *error)
{
    for (size_t i = 0; i <= strlen(text) && it->error == NULL; i++) {
        uint8_t byte = 0;
        exchange_receive(it, &byte, 1);
        expect(it, byte == (uint8_t)text[i], error);
    }
    return it->error == NULL;
}

static bool send_nonce(exchange *it)
{
    uint8_t nonce[NONCE_BYTES];
    return draw(it, nonce, sizeof nonce) && exchange_send(it, nonce, sizeof nonce);
}

static bool receive_nonce(exchange *it)
{
    uint8_t nonce[NONCE_BYTES];
    return exchange_receive(it, nonce, sizeof nonce);
}

static void begin(exchange *it)
{
    memset(it, 0, sizeof *it);
    cthash_init(&it->transcript, keccak, SHAKE256_RATE);
}

static bool end(exchange *it)
{
    hash_so_far(it);
    if (it->error != NULL) {
        engine_wipe(it->shared_secret, sizeof it->shared_secret);
        engine_wipe(it->hash, sizeof it->hash);
    }
    return it->error == NULL;
}

static bool receive_key(exchange *it, mceliece_sender *sender)
{
    uint8_t piece[PIECE_BYTES];
    expect_ok(
        it, mceliece_sender_start(sender, mceliece_set_named(EXCHANGE_SET), platform_random, NULL));
    for (size_t left = MCELIECE_PUBLIC_KEY_BYTES(M, N, T); left > 0 && it->error == NULL;) {
        const size_t length = MIN(left, sizeof piece);
        if (exchange_receive(it, piece, length))
            expect_ok(it, mceliece_sender_add(sender, piece, length));
        left -= length;
    }
    return it->error == NULL;
}

bool exchange_as_client(exchange *it, const char *server_name, const uint8_t *trusted_key)
{
    mceliece_sender sender;
    uint8_t ciphertext[CIPHERTEXT_BYTES];
    begin(it);
    if (send_text(it, EXCHANGE_LABEL) && send_text(it, EXCHANGE_SET) &&
        send_text(it, server_name) && send_nonce(it) && receive_nonce(it) &&
        receive_key(it, &sender) &&
        expect(it, platform_verify(it, trusted_key, hash_so_far(it)),
               "the signature does not verify: the stream was changed, or the signer is another") &&
        expect_ok(it, mceliece_sender_finish(&sender, keccak, ciphertext, it->shared_secret)))
        exchange_send(it, ciphertext, sizeof ciphertext);
    engine_wipe(&sender, sizeof sender);
    return end(it);
}

/* The large frames are apart, so that signing and TLS use the same RAM after them. */
static NOINLINE bool send_fresh_key(exchange *it, uint8_t *secret_key)
{
    const mceliece_set *set = mceliece_set_named(EXCHANGE_SET);
    uint32_t inverse[MCELIECE_INVERSE_WORDS(M, T)], work[MCELIECE_WORK_WORDS(M)];
    uint8_t seed[MCELIECE_SEED_BYTES];
    if (draw(it, seed, sizeof seed)) {
        mceliece_generate(set, keccak, secret_key, inverse, work, seed);
        expect_ok(it, mceliece_give_rows(set, secret_key, inverse, work, exchange_send, it));
    }
    engine_wipe(seed, sizeof seed);
    engine_wipe(inverse, sizeof inverse);
    return it->error == NULL;
}

static NOINLINE void receive_secret(exchange *it, const uint8_t *secret_key)
{
    uint32_t work[MCELIECE_WORK_WORDS(M)];
    uint8_t ciphertext[CIPHERTEXT_BYTES];
    if (exchange_receive(it, ciphertext, sizeof ciphertext))
        expect_ok(it, mceliece_decapsulate(mceliece_set_named(EXCHANGE_SET), keccak, secret_key,
                                           work, it->shared_secret, ciphertext));
    /* It is public, but a stack that is the same after every run can be tested. */
    engine_wipe(ciphertext, sizeof ciphertext);
}

bool exchange_as_server(exchange *it, const char *server_name, const uint8_t *signing_key)
{
    uint8_t secret_key[MCELIECE_SECRET_KEY_BYTES(M, N, T)];
    begin(it);
    if (receive_text(it, EXCHANGE_LABEL, "the client speaks another protocol or version") &&
        receive_text(it, EXCHANGE_SET, "the client asks for another set") &&
        receive_text(it, server_name, "the client asks for another server") && receive_nonce(it) &&
        send_nonce(it) && send_fresh_key(it, secret_key) &&
        expect(it, platform_sign(it, signing_key, hash_so_far(it)), "signing failed"))
        receive_secret(it, secret_key);
    engine_wipe(secret_key, sizeof secret_key);
    return end(it);
}
