/* Usage: sign NAME. Makes a key of that set, signs a message, and verifies the signature. */
#include <crosstls/engine.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    engine_set set;
    const char *why = NULL;
    if (engine_set_named(&set, argc == 2 ? argv[1] : "", &why) != ENGINE_OK) {
        (void)fprintf(stderr, "%s\n", why);
        return 2;
    }
    const engine_message message = {.bytes = (const uint8_t *)"release 1.0", .length = 11};
    uint8_t *signature = malloc(set.signature_bytes + 1);
    engine_key *key = NULL;

    engine_status status = engine_generate(&key, &set, NULL);
    if (status == ENGINE_OK)
        status = engine_sign(key, signature, &message);
    if (status == ENGINE_OK)
        status = engine_verify(key, signature, set.signature_bytes, &message);
    printf("%s, %zu bytes: %s\n", set.name, set.signature_bytes, engine_status_text(status));
    engine_key_free(key);
    free(signature);
    return status != ENGINE_OK;
}
