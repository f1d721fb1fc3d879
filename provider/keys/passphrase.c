#include "keys/passphrase.h"

#include "keys/report.h"

#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SOURCE_ASK "ask"
#define FAIL_LENGTH() FAIL("a passphrase may have at most %d bytes", PASSPHRASE_ROOM - 1)

static const char *source;
/* A source is read once, and only for a key that needs it, since it may be a pipe. */
static struct passphrase given;
static bool is_read;

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool keep(const char *text)
{
    return OPENSSL_strlcpy(given.text, text, sizeof given.text) < sizeof given.text ||
           FAIL_LENGTH();
}

bool passphrase_set_source(char *typed)
{
    source = typed;
    is_read = after(typed, "pass:") != NULL;
    if (!is_read)
        return strcmp(typed, SOURCE_ASK) == 0 || after(typed, "env:") || after(typed, "file:") ||
               FAIL("--pass: give ask, env:VARIABLE, file:PATH or pass:TEXT");

    char *text = typed + strlen("pass:");
    bool ok = keep(text);
    OPENSSL_cleanse(text, strlen(text));
    return ok;
}

/* The first line. As for openssl, a carriage return at its end is part of the passphrase. */
static bool read_line(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    ssize_t count = -1;
    size_t length = 0;

    while (descriptor >= 0 && length < sizeof given.text &&
           (count = read(descriptor, given.text + length, 1)) == 1 && given.text[length] != '\n')
        length++;

    bool ok = (count >= 0 || FAIL("cannot read the passphrase from %s: %m", path)) &&
              (length < sizeof given.text || FAIL_LENGTH());
    given.text[ok ? length : 0] = '\0';
    if (descriptor >= 0)
        (void)close(descriptor);
    return ok;
}

static bool read_source(void)
{
    const char *variable = after(source, "env:");

    if (variable == NULL)
        return read_line(after(source, "file:"));

    const char *text = getenv(variable);
    return text != NULL ? keep(text) : FAIL("the variable %s, for --pass, is not set", variable);
}

static bool ask(struct passphrase *out, const char *key, bool twice)
{
    char *prompt = make_plain(text_of("Passphrase of %s: ", key));
    bool ok = EVP_read_pw_string(out->text, sizeof out->text - 1, prompt, twice) == 0;

    free(prompt);
    ERR_clear_error();
    return ok || FAIL("%s", twice ? "the passphrase was not typed twice alike"
                                  : "no passphrase was typed");
}

static bool obtain(struct passphrase *out, const char *key, bool is_new)
{
    if (source == NULL || strcmp(source, SOURCE_ASK) == 0)
        return ask(out, key, is_new);
    is_read = is_read || read_source();
    *out = given;
    return is_read;
}

bool passphrase_of(struct passphrase *out, const char *key, bool may_ask)
{
    if (source == NULL && !(may_ask && isatty(STDIN_FILENO)))
        return FAIL("%s is encrypted; give its passphrase with --pass", key);
    return obtain(out, key, false);
}

bool passphrase_for_new(struct passphrase *out, const char *key)
{
    return obtain(out, key, true) &&
           (*out->text != '\0' ||
            FAIL("the passphrase is empty; for a key without one, leave out --pass"));
}

void passphrase_forget(void)
{
    OPENSSL_cleanse(&given, sizeof given);
}
