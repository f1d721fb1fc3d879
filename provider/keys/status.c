#include "keys/status.h"

#include "keys/report.h"

#include <inttypes.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { FEW_SIGNATURES = 50 };
enum column { KEY, SCHEME, SET, PUBLIC_KEY, NEXT, REMAINING, SIGNS, STATE_FILE, ANCHOR, COLUMNS };

#define TEXT(name, field) OSSL_PARAM_utf8_string(name, status->field, sizeof status->field)

bool status_read(struct status *status, const struct key_file *file)
{
    OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, status->public_key, PUBLIC_KEY_ROOM),
        OSSL_PARAM_uint64(STATEFUL_PARAM_REMAINING, &status->remaining),
        OSSL_PARAM_uint64(STATEFUL_PARAM_NEXT, &status->next),
        OSSL_PARAM_uint64(STATEFUL_PARAM_FIRST, &status->first),
        OSSL_PARAM_uint64(STATEFUL_PARAM_CAPACITY, &status->capacity),
        TEXT(STATEFUL_PARAM_SET, parameters),
        TEXT(STATEFUL_PARAM_STATE, state),
        TEXT(STATEFUL_PARAM_LOG, log),
        TEXT(STATEFUL_PARAM_TPM, tpm),
        TEXT(STATEFUL_PARAM_PROBLEM, problem),
        OSSL_PARAM_END,
    };

    *status = (struct status){0};
    (void)OPENSSL_strlcpy(status->path, file->path, sizeof status->path);
    (void)OPENSSL_strlcpy(status->algorithm, EVP_PKEY_get0_type_name(file->key), NAME_ROOM);
    if (!EVP_PKEY_get_params(file->key, params))
        return FAIL("cannot read %s: %s", file->path, library_cause());
    status->public_key_bytes = params[0].return_size;
    status->has_range = OSSL_PARAM_modified(&params[1]);
    return true;
}

bool status_is_certain(const struct status *status)
{
    return status->has_range && (*status->problem == '\0' || status->remaining == 0);
}

/* A share is measured by its own size, unless it is small by any measure. */
static bool is_low(const struct status *status)
{
    uint64_t left = status->remaining;

    return status_is_certain(status) && (left <= (status->next - status->first + left) / 10 ||
                                         (left <= FEW_SIGNATURES && left <= status->capacity / 10));
}

void status_warn_if_low(const struct status *status)
{
    if (is_low(status) && status->remaining == 0)
        say("%s is spent: it has no signature left", status->path);
    else if (is_low(status))
        say("%s is nearly spent: it has %s signature%s left. Make its successor now", status->path,
            with_commas(status->remaining).text, status->remaining == 1 ? "" : "s");
}

static const char *whether_it_signs(const struct status *status)
{
    if (!status_is_certain(status))
        return "no";
    if (status->remaining == 0)
        return "no: spent";
    return is_low(status) ? "nearly spent" : "yes";
}

static void fill_row(char **cells, const struct status *key)
{
    const uint8_t *last = key->public_key + key->public_key_bytes - 4;

    cells[KEY] = text_of("%s", key->path);
    cells[SCHEME] = text_of("%s", key->algorithm);
    cells[SET] = text_of("%s", key->parameters);
    cells[PUBLIC_KEY] = text_of("..%02x%02x%02x%02x", last[0], last[1], last[2], last[3]);
    cells[NEXT] = text_of("%s", key->has_range ? with_commas(key->next).text : "?");
    cells[REMAINING] =
        text_of("%s", status_is_certain(key) ? with_commas(key->remaining).text : "?");
    cells[SIGNS] = text_of("%s", whether_it_signs(key));
    cells[STATE_FILE] = text_of("%s", key->state);
    cells[ANCHOR] = text_of("%s", *key->tpm != '\0' ? key->tpm : "none");
}

static int width_of(const char *cell)
{
    wchar_t characters[STATEFUL_TEXT_ROOM];

    return wcswidth(characters, mbstowcs(characters, cell, STATEFUL_TEXT_ROOM));
}

void status_print_table(const struct status *keys, size_t count)
{
    static const char *const titles[COLUMNS] = {"Key",        "Algorithm",  "Parameters",
                                                "Public key", "Next index", "Remaining",
                                                "Can sign",   "State",      "TPM"};
    size_t total = (count + 1) * COLUMNS;
    char **cells = must(calloc(total, sizeof *cells));
    int widths[COLUMNS] = {0};

    for (int column = 0; column < COLUMNS; column++)
        cells[column] = text_of("%s", titles[column]);
    for (size_t row = 0; row < count; row++)
        fill_row(cells + (row + 1) * COLUMNS, &keys[row]);
    for (size_t cell = 0; cell < total; cell++)
        if (width_of(make_plain(cells[cell])) > widths[cell % COLUMNS])
            widths[cell % COLUMNS] = width_of(cells[cell]);
    for (size_t cell = 0; cell < total; cell++) {
        size_t column = cell % COLUMNS;
        int padding = widths[column] - width_of(cells[cell]);

        if (column == NEXT || column == REMAINING)
            (void)printf("%*s%s  ", padding, "", cells[cell]);
        else if (column + 1 < COLUMNS)
            (void)printf("%s%*s  ", cells[cell], padding, "");
        else
            (void)puts(cells[cell]);
        free(cells[cell]);
    }
    free(cells);
}

/* A byte that is not UTF-8 becomes a lone surrogate, as in Python's names of files. */
static void print_json_text(const char *name, const char *text, const char *end)
{
    (void)printf(*text == '\0' ? "    \"%s\": null" : "    \"%s\": \"", name);
    for (const char *next = text; *next != '\0';) {
        int bytes = mblen(next, MB_CUR_MAX);
        unsigned first = (unsigned char)*next;

        if (bytes <= 0 || first < ' ' || first == '"' || first == '\\')
            (void)printf("\\u%04x", bytes <= 0 ? 0xdc00 | first : first);
        else
            (void)printf("%.*s", bytes, next);
        next += bytes > 0 ? bytes : 1;
    }
    (void)printf("%s%s\n", *text == '\0' ? "" : "\"", end);
}

static void print_json_number(const char *name, uint64_t value, bool known)
{
    if (known)
        (void)printf("    \"%s\": %" PRIu64 ",\n", name, value);
    else
        (void)printf("    \"%s\": null,\n", name);
}

void status_print_json(const struct status *keys, size_t count)
{
    (void)putchar('[');
    for (const struct status *key = keys; key != keys + count; key++) {
        (void)printf("%s\n  {\n", key == keys ? "" : ",");
        print_json_text("key", key->path, ",");
        print_json_text("state", key->state, ",");
        print_json_text("algorithm", key->algorithm, ",");
        print_json_text("parameters", key->parameters, ",");
        print_json_number("capacity", key->capacity, true);
        print_json_number("next_index", key->next, key->has_range);
        print_json_number("remaining", key->remaining, status_is_certain(key));
        (void)printf("    \"nearly_spent\": %s,\n", is_low(key) ? "true" : "false");
        print_json_text("tpm", key->tpm, ",");
        print_json_text("log", key->log, ",");
        print_json_text("problem", key->problem, "");
        (void)fputs("  }", stdout);
    }
    (void)puts(count > 0 ? "\n]" : "]");
}
