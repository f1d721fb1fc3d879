#include "keys/report.h"

#include <inttypes.h>
#include <openssl/err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#define QUIET_S 1.0
#define TERMINAL_PAUSE_S 0.2
#define LOG_PAUSE_S 10.0

static struct {
    const char *work;
    double start;
    double due;
    uint64_t done;
    bool on_screen;
} progress;

void *must(void *allocated)
{
    if (allocated == NULL) {
        (void)fputs("cross-keys: out of memory\n", stderr);
        exit(FAILED);
    }
    return allocated;
}

char *text_of(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must(length >= 0 ? text : NULL);
}

char *make_plain(char *text)
{
    char *out = text;

    for (const char *next = text; *next != '\0';) {
        wchar_t character = 0;
        int bytes = mbtowc(&character, next, MB_CUR_MAX);

        if (bytes > 0 && wcwidth(character) >= 0)
            out = (char *)memmove(out, next, (size_t)bytes) + bytes;
        else
            *out++ = '?';
        next += bytes > 0 ? bytes : 1;
    }
    *out = '\0';
    return text;
}

void tell_and_free(char *text)
{
    (void)puts(make_plain(text));
    free(text);
}

void say_and_free(char *text)
{
    progress_end();
    (void)fflush(stdout);
    (void)fprintf(stderr, "cross-keys: %s\n", make_plain(text));
    free(text);
}

const char *library_cause(void)
{
    static char cause[2048];
    const char *data = "";
    bool from_provider = false;

    (void)OPENSSL_strlcpy(cause, "OpenSSL gives no reason", sizeof cause);
    for (unsigned long code; (code = ERR_get_error_all(NULL, NULL, NULL, &data, NULL)) != 0;) {
        const char *after_algorithm = strstr(data, ": ");
        const char *reason = ERR_reason_error_string(code);

        if (from_provider)
            continue;
        from_provider = ERR_GET_LIB(code) == ERR_LIB_PROV && after_algorithm != NULL;
        if (from_provider || reason != NULL)
            (void)OPENSSL_strlcpy(cause, from_provider ? after_algorithm + 2 : reason,
                                  sizeof cause);
    }
    return cause;
}

struct number with_commas(uint64_t value)
{
    struct number digits;
    struct number grouped = {""};
    char *next = grouped.text;
    int count = snprintf(digits.text, sizeof digits.text, "%" PRIu64, value);

    for (int index = 0; index < count; index++) {
        if (index > 0 && (count - index) % 3 == 0)
            *next++ = ',';
        *next++ = digits.text[index];
    }
    return grouped;
}

static double seconds_now(void)
{
    struct timespec now;

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_show(const char *work, uint64_t done, uint64_t total)
{
    double now = seconds_now();

    if (progress.work == NULL)
        progress.due = now + QUIET_S;
    if (progress.work != work || done < progress.done)
        progress.start = now;
    progress.work = work;
    progress.done = done;
    if (now < progress.due || done == 0 || done >= total)
        return;

    double part = (double)done / (double)total;
    unsigned long left_s = (unsigned long)((now - progress.start) * (1 - part) / part) + 1;
    progress.on_screen = isatty(STDERR_FILENO);
    progress.due = now + (progress.on_screen ? TERMINAL_PAUSE_S : LOG_PAUSE_S);
    (void)fprintf(stderr, "%s%s: %d%%, about %lu:%02lu:%02lu left%s",
                  progress.on_screen ? "\r" : "", work, (int)(100 * part), left_s / 3600,
                  left_s / 60 % 60, left_s % 60, progress.on_screen ? "\033[K" : "\n");
    (void)fflush(stderr);
}

void progress_end(void)
{
    if (progress.on_screen) {
        (void)fputs("\r\033[K", stderr);
        (void)fflush(stderr);
    }
    progress.on_screen = false;
    progress.work = NULL;
}
