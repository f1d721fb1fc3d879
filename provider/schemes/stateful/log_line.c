#include "schemes/stateful/log_line.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CHECK_BYTES = 4, CHECK_DIGITS = 2 * CHECK_BYTES, FIXED_TEXT_BYTES = 384 };

_Static_assert(FIXED_TEXT_BYTES + 2 * STATE_PATH_ROOM + TPM_ADDRESS_ROOM <= LOG_LINE_ROOM,
               "every line must fit");

static const char *const event_names[LOG_EVENTS] = {
    [LOG_SIGNED] = "signed",       [LOG_MADE] = "made",
    [LOG_FOUND] = "found",         [LOG_SPLIT] = "split",
    [LOG_RELOCATED] = "relocated", [LOG_REPAIRED] = "repaired",
    [LOG_RECOVERED] = "recovered", [LOG_READDRESSED] = "readdressed",
    [LOG_DELETED] = "deleted",     [LOG_FREED] = "freed",
};

#define APPEND(text, ...)                                                                          \
    (void)snprintf((text) + strlen(text), LOG_LINE_ROOM - strlen(text), __VA_ARGS__)

static void format_digest(const struct message_digest *digest, char *text)
{
    static const char *const functions[] = {[STATEFUL_SHA256] = "sha256",
                                            [STATEFUL_SHA512] = "sha512",
                                            [STATEFUL_SHAKE128] = "shake128",
                                            [STATEFUL_SHAKE256] = "shake256"};
    const stateful_message_hash *salted = &digest->salted;
    char hex[2 * sizeof salted->salt + 1];

    if (digest->has_sha256) {
        APPEND(text, "sha256=%s\t", hex_text(hex, (struct bytes){digest->sha256, CHECKSUM_BYTES}));
        return;
    }
    APPEND(text, "salt=%s\t", hex_text(hex, (struct bytes){salted->salt, salted->salt_bytes}));
    APPEND(text, "salted-%s=%s\t", functions[digest->params->hash],
           hex_text(hex, (struct bytes){salted->value, digest->params->n}));
}

static void format_details(const struct log_line *line, char *text)
{
    char hex[2 * STATE_ID_BYTES + 1];

    if (line->event == LOG_SIGNED) {
        APPEND(text, "index=%" PRIu64 "\t", line->range.next - 1);
        format_digest(line->digest, text);
        return;
    }
    if (line->event == LOG_SPLIT)
        APPEND(text, "share=%s\tshare-next=%" PRIu64 "\tshare-end=%" PRIu64 "\t",
               hex_text(hex, (struct bytes){line->share_id, sizeof line->share_id}),
               line->share.next, line->share.end);
    APPEND(text, "state=%s\tinode=%" PRIu64 "\t", line->path, line->inode);
    if (*line->key_file != '\0')
        APPEND(text, "key-file=%s\t", line->key_file);
    if (line->handle != 0)
        APPEND(text, "tpm=%s\tnv-index=0x%08" PRIx32 "\t", line->tpm, line->handle);
}

static bool make_check(const struct algorithm *algorithm, struct bytes text, char *check)
{
    uint8_t sum[CHECKSUM_BYTES];

    return checksum(algorithm, text, sum) && hex_text(check, (struct bytes){sum, CHECK_BYTES});
}

bool log_line_format(const struct algorithm *algorithm, const struct log_line *line, char *text)
{
    char hex[2 * STATE_ID_BYTES + 1];
    time_t now = time(NULL);
    struct tm parts = {.tm_year = 70, .tm_mday = 1};

    /* gmtime_r takes a lock of libc's, which a forked child may find taken for ever. */
    (void)OPENSSL_gmtime_adj(&parts, 0, now);
    (void)snprintf(text, LOG_LINE_ROOM, "%04d-%02d-%02dT%02d:%02d:%02dZ", 1900 + parts.tm_year,
                   1 + parts.tm_mon, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
    APPEND(text, "\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t", event_names[line->event],
           hex_text(hex, (struct bytes){line->state_id, sizeof line->state_id}), line->range.next,
           line->range.end);
    format_details(line, text);
    if (!make_check(algorithm, text_bytes(text), hex))
        return false;
    APPEND(text, "%s\n", hex);
    return true;
}

bool log_line_check(const struct algorithm *algorithm, struct bytes text, bool *intact)
{
    char expected[CHECK_DIGITS + 1];

    *intact = false;
    if (text.length < CHECK_DIGITS)
        return true;
    text.length -= CHECK_DIGITS;
    if (!make_check(algorithm, text, expected))
        return false;
    *intact = memcmp(text.data + text.length, expected, CHECK_DIGITS) == 0;
    return true;
}

static bool parse_number(const char *text, int base, uint64_t *value)
{
    char *end = NULL;

    errno = 0;
    *value = strtoull(text, &end, base);
    return errno == 0 && end != text && *end == '\0';
}

static bool parse_id(const char *text, uint8_t *id)
{
    const size_t digits = (size_t)2 * STATE_ID_BYTES;

    return strlen(text) == digits && strspn(text, "0123456789abcdef") == digits &&
           OPENSSL_hexstr2buf_ex(id, STATE_ID_BYTES, NULL, text, '\0');
}

static bool parse_text(const char *text, char *out, size_t room)
{
    return OPENSSL_strlcpy(out, text, room) < room && text_is_plain(out);
}

/* A name that is not needed here, or not known, is passed over. */
static bool parse_detail(char *value, struct log_line *line)
{
    const char *name = strsep(&value, "=");
    uint64_t handle = 0;

    if (value == NULL)
        return true;
    if (strcmp(name, "state") == 0)
        return parse_text(value, line->path, sizeof line->path);
    if (strcmp(name, "inode") == 0)
        return parse_number(value, 10, &line->inode);
    if (strcmp(name, "key-file") == 0)
        return parse_text(value, line->key_file, sizeof line->key_file);
    if (strcmp(name, "tpm") == 0)
        return parse_text(value, line->tpm, sizeof line->tpm);
    if (strcmp(name, "share") == 0)
        return parse_id(value, line->share_id);
    if (strcmp(name, "share-next") == 0)
        return parse_number(value, 10, &line->share.next);
    if (strcmp(name, "share-end") == 0)
        return parse_number(value, 10, &line->share.end);
    if (strcmp(name, "nv-index") != 0)
        return true;

    bool ok = parse_number(value, 16, &handle) && handle <= UINT32_MAX;
    line->handle = (uint32_t)handle;
    return ok;
}

bool log_line_parse(char *text, struct log_line *line)
{
    enum { TIME, EVENT, STATE, NEXT, END, FIELDS };
    const char *fields[FIELDS];

    *line = (struct log_line){0};
    for (size_t field = 0; field < FIELDS; field++)
        if ((fields[field] = strsep(&text, "\t")) == NULL)
            return false;
    for (enum log_event event = LOG_SIGNED; event < LOG_EVENTS; event++)
        if (strcmp(fields[EVENT], event_names[event]) == 0)
            line->event = event;
    while (text != NULL)
        if (!parse_detail(strsep(&text, "\t"), line))
            return false;
    return line->event != LOG_NOTHING && parse_id(fields[STATE], line->state_id) &&
           parse_number(fields[NEXT], 10, &line->range.next) &&
           parse_number(fields[END], 10, &line->range.end) && line->range.next <= line->range.end &&
           line->share.next <= line->share.end;
}
