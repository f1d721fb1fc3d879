/* Meters one side of an exchange, whose other side is files.
 *
 * With a "seed", it makes a mceliece348864f key, streams out "public_key", and decapsulates
 * "ciphertext". Without, it streams in the "public_key" of "set", and makes "ciphertext" from
 * "randomness". It writes "shared_secret", and what the task left on the stack to "residue". */
#include "board.h"
#include "files.h"
#include "mceliece.h"
#include "meter.h"

enum { M = 12, N = 3488, T = 64, PIECE_BYTES = 64 };

static bool read_file(void *file, uint8_t *bytes, size_t length)
{
    return read(*(int *)file, bytes, length) == (ssize_t)length;
}

static bool write_file(void *file, const uint8_t *bytes, size_t length)
{
    return write(*(int *)file, bytes, length) == (ssize_t)length;
}

static void encapsulate(void *argument)
{
    const mceliece_set *set = argument;
    struct {
        mceliece_sender sender;
        uint8_t piece[PIECE_BYTES], shared_secret[MCELIECE_SHARED_BYTES];
        uint8_t ciphertext[MCELIECE_CIPHERTEXT_BYTES(MCELIECE_MAX_M, MCELIECE_MAX_T)];
    } it;
    int randomness = open("randomness", O_RDONLY), key = open("public_key", O_RDONLY);
    mceliece_sender_start(&it.sender, set, read_file, &randomness);
    for (ssize_t length; (length = read(key, it.piece, sizeof it.piece)) > 0;)
        mceliece_sender_add(&it.sender, it.piece, (size_t)length);
    require_ok(mceliece_sender_finish(&it.sender, &cthash_keccak_portable, it.ciphertext,
                                      it.shared_secret));
    save("ciphertext", it.ciphertext, MCELIECE_CIPHERTEXT_BYTES(set->m, set->t));
    save("shared_secret", it.shared_secret, sizeof it.shared_secret);
    engine_wipe(&it, sizeof it);
}

static void receive(void *seed)
{
    const mceliece_set *set = mceliece_set_named("mceliece348864f");
    struct {
        uint32_t inverse[MCELIECE_INVERSE_WORDS(M, T)], work[MCELIECE_WORK_WORDS(M)];
        uint8_t secret_key[MCELIECE_SECRET_KEY_BYTES(M, N, T)];
        uint8_t ciphertext[MCELIECE_CIPHERTEXT_BYTES(M, T)], shared_secret[MCELIECE_SHARED_BYTES];
    } it;
    int key = open("public_key", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    mceliece_generate(set, &cthash_keccak_portable, it.secret_key, it.inverse, it.work, seed);
    require_ok(mceliece_give_rows(set, it.secret_key, it.inverse, it.work, write_file, &key));
    require(load("ciphertext", it.ciphertext, sizeof it.ciphertext) == sizeof it.ciphertext,
            "the ciphertext is cut short");
    require_ok(mceliece_decapsulate(set, &cthash_keccak_portable, it.secret_key, it.work,
                                    it.shared_secret, it.ciphertext));
    save("shared_secret", it.shared_secret, sizeof it.shared_secret);
    engine_wipe(&it, sizeof it);
}

int main(void)
{
    uint8_t seed[MCELIECE_SEED_BYTES];
    char name[24] = "";
    size_t left;
    if (load("seed", seed, sizeof seed) == sizeof seed) {
        left = meter("receive", receive, seed, flash_image);
    } else {
        load("set", name, sizeof name - 1);
        const mceliece_set *set = mceliece_set_named(name);
        require(set != NULL, "no set has that name");
        left = meter("encapsulate", encapsulate, (void *)set, flash_image);
    }
    save("residue", flash_image, left);
    return 0;
}
