/* The command that writes a public key as C. */
#include "keys/commands.h"

#include <cross.h>
#include <ctype.h>
#include <string.h>

enum { BYTES_IN_LINE = 12 };

static bool is_identifier(const char *name)
{
    for (const char *at = name; *at != '\0'; at++)
        if (!isascii(*at) || (!isalnum((unsigned char)*at) && *at != '_'))
            return false;
    return !isdigit((unsigned char)*name);
}

static void print_array(const char *name, const char *ending, struct blob bytes)
{
    (void)printf("static const uint8_t %s%s[%zu] = {", name, ending, bytes.length);
    for (size_t index = 0; index < bytes.length; index++)
        (void)printf("%s0x%02x,", index % BYTES_IN_LINE == 0 ? "\n    " : " ", bytes.data[index]);
    (void)puts("\n};");
}

static bool read_raw_key(const struct key_file *file, struct blob *raw)
{
    if (!EVP_PKEY_get_raw_public_key(file->key, NULL, &raw->length))
        return FAIL("%s is a key of %s, which has no raw form", file->path,
                    EVP_PKEY_get0_type_name(file->key));
    raw->data = must(OPENSSL_malloc(raw->length));
    return EVP_PKEY_get_raw_public_key(file->key, raw->data, &raw->length) ||
           FAIL("cannot read the public key of %s: %s", file->path, library_cause());
}

static bool expand(const struct key_file *file, struct blob raw, struct blob *matrix)
{
    const char *type = EVP_PKEY_get0_type_name(file->key);
    const cross_set *set = cross_set_by_name(type);

    if (set == NULL)
        return FAIL("%s is a key of %s; only those of CROSS can be expanded", file->path, type);
    matrix->length = cross_matrix_bytes(set);
    matrix->data = must(OPENSSL_malloc(matrix->length));

    cross_status status = cross_expand_matrix(set, matrix->data, raw.data, raw.length);
    return status == CROSS_OK || FAIL("%s: %s", file->path, cross_status_text(status));
}

enum outcome command_array(const struct request *request)
{
    const char *name = request->options[NAME] != NULL ? request->options[NAME] : "public_key";
    struct blob raw = {0}, matrix = {0};
    const struct key_file *file = request->key;

    if (!is_identifier(name)) {
        say("--name takes a name of C: letters, digits and _, with no digit first");
        return FAILED;
    }

    bool ok = read_raw_key(file, &raw) &&
              (request->options[EXPANDED] == NULL || expand(file, raw, &matrix));
    if (ok) {
        (void)printf("/* A public key of %s. */\n#include <stdint.h>\n\n",
                     EVP_PKEY_get0_type_name(file->key));
        print_array(name, "", raw);
    }
    if (ok && matrix.data != NULL)
        print_array(name, "_expanded", matrix);
    blob_wipe(&raw);
    blob_wipe(&matrix);
    return ok ? DONE : FAILED;
}
