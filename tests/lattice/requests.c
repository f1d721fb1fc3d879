/* Answers each line of its input with a line: the results in hexadecimal, or "!" and the status.
 *
 *   backends SET           keygen SET seed               check SET sk
 *   encapsulate SET ek m   decapsulate SET dk c
 *   sign SET sk encoding context message rnd             digest SET pk encoding context message
 *   verify SET pk encoding context message signature
 *
 * "-" is empty. Each field has a block of its exact size. */
#include "../engines/check.h"
#include "crosstls/engine.h"

enum { MAX_FIELDS = 5 };

typedef struct field {
    uint8_t *bytes;
    size_t length;
} field;

static field parse(const char *hex)
{
    field it = {NULL, hex != NULL ? strlen(hex) / 2 : 0};
    it.bytes = it.length > 0 ? malloc(it.length) : NULL;
    for (size_t i = 0; i < it.length; i++)
        it.bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    return it;
}

static void print(const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        putchar("0123456789abcdef"[bytes[i] >> 4]);
        putchar("0123456789abcdef"[bytes[i] & 15]);
    }
    putchar(' ');
}

static engine_status digest(const engine_key *key, const engine_message *message, uint8_t *mu)
{
    engine_digest state;
    const engine_status status =
        engine_digest_start(&state, key, message->context, message->context_length);
    engine_digest_add(&state, message->bytes, message->length);
    return status != ENGINE_OK ? status : engine_digest_finish(&state, mu);
}

#define IS(word) (strcmp(action, word) == 0)

static engine_status use(const char *action, const engine_key *key, const field *in)
{
    const engine_set *set = engine_key_set(key);
    const size_t length = IS("keygen")        ? set->secret_key_bytes
                          : IS("encapsulate") ? set->ciphertext_bytes
                          : IS("sign")        ? set->signature_bytes
                          : IS("digest")      ? set->digest_bytes
                                              : 0;
    const engine_message message = {.encoding = in[1].length == 1 ? in[1].bytes[0] : 0,
                                    .context = in[2].bytes,
                                    .context_length = in[2].length,
                                    .bytes = in[3].bytes,
                                    .length = in[3].length};
    const engine_signing how = {.deterministic = in[4].length == 0,
                                .hazardous_randomness = in[4].bytes};
    uint8_t *out = calloc(length + (length == 0), 1), shared[32] = {0};
    const engine_status status =
        IS("keygen")        ? engine_key_export(key, out)
        : IS("check")       ? engine_key_check(key)
        : IS("encapsulate") ? engine_encapsulate_with(key, out, shared, in[1].bytes)
        : IS("decapsulate") ? engine_decapsulate(key, shared, in[1].bytes, in[1].length)
        : IS("sign")        ? engine_sign_with(key, out, &message, &how)
        : IS("digest")      ? digest(key, &message, out)
                            : engine_verify(key, in[4].bytes, in[4].length, &message);
    if (status == ENGINE_OK && IS("keygen"))
        print(engine_key_public(key, NULL), set->public_key_bytes);
    if (status == ENGINE_OK)
        print(out, length);
    if (status == ENGINE_OK && strstr(action, "capsulate") != NULL)
        print(shared, sizeof shared);
    free(out);
    return status;
}

static engine_status answer(const char *action, const engine_set *set, const field *in)
{
    if (IS("backends")) {
        for (size_t i = 0; engine_backend_at(set, i) != NULL; i++)
            printf("%s ", engine_backend_at(set, i));
        return ENGINE_OK;
    }
    const bool secret = IS("keygen") || IS("check") || IS("decapsulate") || IS("sign");
    engine_key *key = NULL;
    engine_status status =
        (IS("keygen") ? engine_key_from_seed
         : secret     ? engine_key_from_secret
                      : engine_key_from_public)(&key, set, in->bytes, in->length, NULL);
    if (status == ENGINE_OK)
        status = use(action, key, in);
    engine_key_free(key);
    return status;
}

int main(void)
{
    static char line[1 << 17];
    while (fgets(line, sizeof line, stdin) != NULL) {
        const char *action = strtok(line, " \n");
        engine_set set;
        field in[MAX_FIELDS];
        CHECK(engine_set_named(&set, strtok(NULL, " \n"), NULL) == ENGINE_OK);
        for (size_t i = 0; i < MAX_FIELDS; i++)
            in[i] = parse(strtok(NULL, " \n"));
        const engine_status status = answer(action, &set, in);
        if (status != ENGINE_OK)
            printf("!%d", status);
        putchar('\n');
        for (size_t i = 0; i < MAX_FIELDS; i++)
            free(in[i].bytes);
    }
}
