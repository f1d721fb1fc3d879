/* Answers requests from standard input, one a line, so that the same cases reach any build. Bytes
 * are in hexadecimal, and "-" is none. The key is a seed if FORM is "seed".
 *
 *   In:   SET FORM KEY [ENCODING MESSAGE CONTEXT RANDOMNESS INDEX]
 *   Out:  BACKEND PUBLIC_KEY SECRET_KEY [SIGNATURE_OR_CIPHERTEXT SHARED_SECRET]
 *
 * A signature without randomness is deterministic. Each result is verified or decapsulated too. */
#include "checks.h"

static const char *next_word(void)
{
    const char *word = strtok(NULL, " \n");
    CHECK(word != NULL);
    return word;
}

static uint8_t *next_bytes(size_t *length)
{
    const char *word = next_word();
    *length = strlen(word) / 2;
    uint8_t *bytes = random_bytes(*length);
    for (size_t i = 0; i < *length; i++)
        bytes[i] = (uint8_t)strtoul((char[]){word[2 * i], word[2 * i + 1], 0}, NULL, 16);
    return bytes;
}

/* Returns whether there were any. */
static bool read_into(uint8_t *buffer, size_t expected)
{
    size_t length = 0;
    uint8_t *bytes = next_bytes(&length);
    CHECK(length == 0 || length == expected);
    memcpy(buffer, bytes, length);
    free(bytes);
    return length > 0;
}

static void print_bytes(const uint8_t *bytes, size_t length)
{
    putchar(' ');
    for (size_t i = 0; i < 2 * length; i++)
        putchar_unlocked("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
}

static void answer_use(example *it, const char *encoding)
{
    engine_message *message = &it->message;
    message->encoding = (engine_encoding)strtoul(encoding, NULL, 10);
    uint8_t *text = next_bytes(&message->length);
    uint8_t *context = next_bytes(&message->context_length);
    message->bytes = text;
    message->context = context;
    const bool random = read_into(it->randomness, it->set.randomness_bytes);
    it->index = strtoull(next_word(), NULL, 10);
    if (!random && has(it, ENGINE_DETERMINISTIC))
        CHECK_OK(engine_sign_with(it->key, it->output, message,
                                  &(engine_signing){.deterministic = true}));
    else
        advance(it, PRODUCE);
    print_bytes(it->output, it->output_bytes);
    print_bytes(it->sent, it->set.shared_secret_bytes);
    if (!is_kem(it))
        advance(it, LOAD_PUBLIC);
    CHECK_OK(verdict(it, it->key, it->output, it->output_bytes));
    free(text);
    free(context);
}

void answer_requests(const char *setting, const char *set)
{
    static char line[1 << 18];
    (void)setting, (void)set;
    while (fgets(line, sizeof line, stdin) != NULL) {
        example it = blank_example(strtok(line, " "));
        const bool seeded = strcmp(next_word(), "seed") == 0;
        CHECK(seeded ? read_into(it.seed, it.set.seed_bytes)
                     : read_into(it.secret_key, it.set.secret_key_bytes));
        advance(&it, seeded ? LOAD_SEED : LOAD_SECRET);
        advance(&it, EXPORT);
        printf("%s", it.key->backend->name);
        print_bytes(it.public_key, it.set.public_key_bytes);
        print_bytes(it.secret_key, it.set.secret_key_bytes);
        const char *encoding = strtok(NULL, " \n");
        if (encoding != NULL)
            answer_use(&it, encoding);
        putchar('\n');
        free_example(&it);
    }
}
