/* Answers requests, one a line, so that the same cases reach a build for any CPU. Bytes are in
 * hexadecimal, and "-" is none. The first line printed lists the back ends, the one in use first.
 *
 *   keygen SET SEED                                          prints the secret key
 *   WAY    SET ENCODING MESSAGE CONTEXT SECRET RANDOMNESS    prints the signature
 *   verify SET ENCODING MESSAGE CONTEXT PUBLIC SIGNATURE     prints the status's text
 *
 * WAY is stream, or the options of a key: plain, masked or tasks. */
#include "example.h"

typedef struct field {
    uint8_t *bytes;
    size_t length;
} field;

static char line[1 << 18];

static const char *next_word(void)
{
    const char *word = strtok(NULL, " \n");
    CHECK(word != NULL);
    return word;
}

static int nibble(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static field next_field(void)
{
    const char *word = next_word();
    field it = {NULL, strlen(word) / 2};
    if (it.length > 0)
        it.bytes = random_bytes(it.length);
    for (size_t i = 0; i < it.length; i++)
        it.bytes[i] = (uint8_t)(nibble(word[2 * i]) << 4 | nibble(word[2 * i + 1]));
    return it;
}

static void print_bytes(const uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < 2 * length; i++)
        putchar("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    putchar('\n');
}

static void make_key(const slhdsa_set *set)
{
    example it = blank_example(set);
    const field seed = next_field();
    CHECK_OK(slhdsa_derive_keys(set, it.public_key, it.secret_key, seed.bytes, seed.length));
    CHECK(memcmp(it.public_key, it.secret_key + set->public_key_bytes, set->public_key_bytes) == 0);
    print_bytes(it.secret_key, set->secret_key_bytes);
    free(seed.bytes);
    free_example(&it);
}

static void sign(example *it, const char *way)
{
    it->signature = random_bytes(it->set->signature_bytes);
#if __STDC_HOSTED__
    slhdsa_key_options options = {.masked = strcmp(way, "masked") == 0};
    if (strcmp(way, "tasks") == 0)
        options = (slhdsa_key_options){.threads = 3, .parallel_for = run_backwards};
    if (strcmp(way, "stream") != 0)
        CHECK_OK(sign_example(it, &options));
#endif
    if (strcmp(way, "stream") == 0)
        CHECK_OK(stream_out(it, it->set->signature_bytes));
    print_bytes(it->signature, it->set->signature_bytes);
    it->public_key = it->secret_key + it->set->public_key_bytes;
    CHECK_OK(verify_example(it));
    CHECK_OK(stream_in(it, it->set->signature_bytes));
    free(it->signature);
}

static void verify(example *it, field key, field signature)
{
    const slhdsa_status status = slhdsa_verify(it->set, signature.bytes, signature.length,
                                               &it->message, key.bytes, key.length);
    it->public_key = key.bytes;
    it->signature = signature.bytes;
    CHECK(status == SLHDSA_ERROR_SIGNATURE_LENGTH || stream_in(it, signature.length) == status);
    puts(slhdsa_status_text(status));
}

static void sign_or_verify(const slhdsa_set *set, const char *action)
{
    const slhdsa_encoding encoding = (slhdsa_encoding)strtol(next_word(), NULL, 10);
    const field message = next_field();
    const field context = next_field();
    const field key = next_field();
    const field last = next_field();
    example it = {
        .set = set,
        .secret_key = key.bytes,
        .randomness = last.bytes,
        .message = {message.bytes, message.length, context.bytes, context.length, encoding}};
    if (strcmp(action, "verify") == 0)
        verify(&it, key, last);
    else
        sign(&it, action);
    free(message.bytes);
    free(context.bytes);
    free(key.bytes);
    free(last.bytes);
}

int main(void)
{
    CHECK(slhdsa_backend_name() != NULL);
    printf("%s", slhdsa_backend_name());
    for (size_t i = 0; slhdsa_backend_at(i) != NULL; i++)
        printf(" %s", slhdsa_backend_at(i));
    putchar('\n');
    while (fgets(line, sizeof line, stdin) != NULL) {
        const char *action = strtok(line, " ");
        const slhdsa_set *set = slhdsa_set_by_name(next_word());
        CHECK(set != NULL);
        if (strcmp(action, "keygen") == 0)
            make_key(set);
        else
            sign_or_verify(set, action);
    }
    return 0;
}
