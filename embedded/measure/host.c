/* What libcrosstls makes of a board's inputs. Usage: host [SET]
 *
 * From "seed", "randomness" and "message", of which the first two may be too long, it writes
 * "public_key", and "signature" or else "ciphertext" and "shared_secret". A stateful key signs at
 * "index", a number of this CPU. Without a set, it lists them all. */
#include "files.h"

static uint8_t seed[ENGINE_MAX_RANDOM_BYTES], randomness[ENGINE_MAX_RANDOM_BYTES];
static uint8_t text[1 << 20], result[1 << 20];

static void sign(const engine_set *set, const engine_key *key)
{
    uint64_t index = 21; /* Every stateful key has more. */
    load("index", &index, sizeof index);
    const engine_message message = {.bytes = text, .length = load("message", text, sizeof text)};
    const engine_signing how = set->features & ENGINE_STATEFUL
                                   ? (engine_signing){.hazardous_index = &index}
                                   : (engine_signing){.hazardous_randomness = randomness};
    require_ok(engine_sign_with(key, result, &message, &how));
    save("signature", result, set->signature_bytes);
}

static void encapsulate(const engine_set *set, const engine_key *key)
{
    require_ok(engine_encapsulate_with(key, result, text, randomness));
    save("ciphertext", result, set->ciphertext_bytes);
    save("shared_secret", text, set->shared_secret_bytes);
}

int main(int count, char **arguments)
{
    engine_set set;
    if (count < 2) {
        for (size_t i = 0; engine_set_at(&set, i); i++) {
            if (set.standing != ENGINE_SUPERSEDED)
                printf("%s %s\n", set.engine, set.name);
        }
        return 0;
    }
    engine_key *key = NULL;
    require_ok(engine_set_named(&set, arguments[1], NULL));
    load("randomness", randomness, set.randomness_bytes);
    require_ok(engine_key_from_seed(&key, &set, seed, load("seed", seed, set.seed_bytes), NULL));
    save("seed", seed, set.seed_bytes);
    save("public_key", engine_key_public(key, NULL), set.public_key_bytes);
    (set.kind == ENGINE_KEM ? encapsulate : sign)(&set, key);
    engine_key_free(key);
    return 0;
}
