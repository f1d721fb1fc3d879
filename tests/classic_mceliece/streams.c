/* Usage: mceliece-test-streams SET [leaky]
 * The streaming calls, on good and bad input. Under CT_CHECK_VALGRIND, all randomness is secret. */
#include "../../research/mceliece/src/internal.h"
#include "../engines/check.h"

enum { M = MCELIECE_MAX_M, N = MCELIECE_MAX_N, T = MCELIECE_MAX_T };

static const cthash_keccak *const keccak = &cthash_keccak_portable;
static const mceliece_set *set;
static uint32_t inverse[MCELIECE_INVERSE_WORDS(M, T)], *work;
static uint8_t secret_key[MCELIECE_SECRET_KEY_BYTES(M, N, T)];
static uint8_t public_key[MCELIECE_PUBLIC_KEY_BYTES(M, N, T) + 1];
static uint8_t ciphertext[MCELIECE_CIPHERTEXT_BYTES(M, T)], sent[32], received[32];
static size_t key_bytes, written, room;

static bool zeros(const void *memory, size_t length)
{
    const uint8_t *bytes = memory;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

static bool keep(void *unused, const uint8_t *row, size_t length)
{
    (void)unused;
    CHECK(written <= room);
    memcpy(public_key + written, row, length);
    return (written += length) <= room;
}

static engine_status give_rows(size_t most)
{
    written = 0;
    room = most;
    const engine_status status = mceliece_give_rows(set, secret_key, inverse, work, keep, NULL);
    CHECK(zeros(work, MCELIECE_WORK_WORDS(set->m) * sizeof *work));
    return status;
}

/* A state of 0 is stuck. */
static bool draw(void *context, uint8_t *bytes, size_t length)
{
    uint64_t *state = context;
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)((*state *= 6364136223846793005) >> 56);
    ct_classify(bytes, length);
    return true;
}

static engine_status encapsulate(uint64_t state, size_t length, size_t piece)
{
    mceliece_sender sender;
    mceliece_sender_start(&sender, set, draw, &state);
    for (size_t at = 0; at < length; at += piece)
        mceliece_sender_add(&sender, public_key + at, MIN(piece, length - at));
    const engine_status status = mceliece_sender_finish(&sender, keccak, ciphertext, sent);
    CHECK(zeros(&sender.secret, sizeof sender.secret));
    CHECK(mceliece_sender_add(&sender, public_key, 1) != ENGINE_OK);
    CHECK(status == ENGINE_OK ||
          (zeros(sent, sizeof sent) && zeros(ciphertext, sizeof ciphertext)));
    ct_declassify(sent, sizeof sent);
    return status;
}

static bool agrees(void)
{
    CHECK(mceliece_decapsulate(set, keccak, secret_key, work, received, ciphertext) == ENGINE_OK);
    ct_declassify(received, sizeof received);
    return memcmp(sent, received, sizeof sent) == 0;
}

static void check_unused_bits(size_t row_bytes)
{
    for (size_t end = row_bytes; end <= key_bytes; end += key_bytes - row_bytes) {
        public_key[end - 1] ^= 0x20;
        CHECK(encapsulate(1, key_bytes, 100) == ENGINE_ERROR_KEY);
        public_key[end - 1] ^= 0x20;
    }
    ciphertext[set->m * set->t / 8] = 0x08;
    CHECK(mceliece_decapsulate(set, keccak, secret_key, work, received, ciphertext) ==
          ENGINE_ERROR_CIPHERTEXT);
    CHECK(zeros(received, sizeof received));
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    set = mceliece_set_named(argv[1]);
    CHECK(set != NULL);
    const size_t row_bytes = MCELIECE_ROW_BYTES(set->m, set->n, set->t);
    key_bytes = MCELIECE_PUBLIC_KEY_BYTES(set->m, set->n, set->t);
    work = malloc(MCELIECE_WORK_WORDS(set->m) * sizeof *work);
    uint8_t seed[MCELIECE_SEED_BYTES] = {1};
    ct_classify(seed, sizeof seed);
    mceliece_generate(set, keccak, secret_key, inverse, work, seed);
    if (argc > 2 && secret_key[control_at(set)] == 0x5a)
        puts("a branch on a secret");

    CHECK(give_rows(2 * row_bytes) == ENGINE_ERROR_STREAM && written == 3 * row_bytes);
    inverse[MCELIECE_STRIDE_WORDS(set->m, set->t)] ^= 1;
    CHECK(give_rows(key_bytes) == ENGINE_ERROR_KEY && written == row_bytes);
    inverse[MCELIECE_STRIDE_WORDS(set->m, set->t)] ^= 1;
    CHECK(give_rows(key_bytes) == ENGINE_OK && written == key_bytes);

    CHECK(encapsulate(1, key_bytes, key_bytes) == ENGINE_OK && agrees());
    const size_t pieces[] = {1, 7, row_bytes - 1, row_bytes, row_bytes + 1};
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++)
        CHECK(encapsulate(1, key_bytes, pieces[i]) == ENGINE_OK && !memcmp(sent, received, 32));
    ciphertext[0] ^= 1;
    CHECK(!agrees());

    CHECK(encapsulate(0, key_bytes, 100) == ENGINE_ERROR_RANDOMNESS);
    const size_t lengths[] = {0, key_bytes - row_bytes, key_bytes - 1, key_bytes + 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        CHECK(encapsulate(1, lengths[i], 100) == ENGINE_ERROR_KEY_LENGTH);
    if (set->m * set->t % 8 != 0)
        check_unused_bits(row_bytes);
    free(work);
    return 0;
}
