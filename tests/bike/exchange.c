/* Usage: bike-test-exchange SET BACKEND. Reads a seed, the randomness, and a change to the
 * ciphertext. Writes the secret key, the ciphertext, and the secret of the changed one. */
#include <crosstls/engine.h>
#include <stdio.h>

#include "../engines/check.h"

enum { ROOM = 17000, RANDOM_BYTES = 64 };

int main(int count, char **arguments)
{
    static uint8_t random[2 * RANDOM_BYTES], change[ROOM], out[ROOM];
    uint8_t secret[32];
    engine_set set;
    engine_key *key = NULL;

    CHECK(count == 3 && engine_set_named(&set, arguments[1], NULL) == ENGINE_OK);
    CHECK(fread(random, sizeof random, 1, stdin) == 1);
    const size_t changed = fread(change, 1, set.ciphertext_bytes, stdin);
    const engine_options options = {.backend = arguments[2]};

    CHECK(engine_key_from_seed(&key, &set, random, RANDOM_BYTES, &options) == ENGINE_OK);
    CHECK(engine_key_export(key, out) == ENGINE_OK);
    CHECK(fwrite(out, set.secret_key_bytes, 1, stdout) == 1);
    CHECK(engine_encapsulate_with(key, out, secret, random + RANDOM_BYTES) == ENGINE_OK);
    CHECK(fwrite(out, set.ciphertext_bytes, 1, stdout) == 1);
    for (size_t i = 0; i < changed; i++)
        out[i] ^= change[i];
    CHECK(engine_decapsulate(key, secret, out, set.ciphertext_bytes) == ENGINE_OK);
    CHECK(fwrite(secret, sizeof secret, 1, stdout) == 1);
    engine_key_free(key);
    return 0;
}
