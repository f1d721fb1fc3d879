#include "output.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/evp.h>

void put(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(out, format, arguments);
    va_end(arguments);
}

void put_string(FILE *out, const char *text)
{
    if (text == NULL) {
        put(out, "null");
        return;
    }
    (void)fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\')
            put(out, "\\u%04x", *at);
        else
            (void)fputc(*at, out);
    }
    (void)fputc('"', out);
}

void put_field(FILE *out, const char *key, const char *text)
{
    put(out, ",\"%s\":", key);
    put_string(out, text);
}

void put_base64(FILE *out, const char *key, const void *bytes, size_t size)
{
    unsigned char *text = allocated(malloc(EVP_ENCODE_LENGTH(size)));
    EVP_EncodeBlock(text, bytes, (int)size);
    put(out, ",\"%s\":\"%s\"", key, text);
    free(text);
}

void end_line(void)
{
    put(stdout, "}\n");
    if (fflush(stdout) != 0)
        _exit(EXIT_FAILURE);
}

void die(const char *format, ...)
{
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);

    unsigned long code = ERR_peek_error();
    const char *cause =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    size_t used = strlen(reason);
    if (code != 0 && cause != NULL)
        (void)snprintf(reason + used, sizeof reason - used, ": %s", cause);

    /* Never unlocked: of several threads that fail at once, one speaks. */
    flockfile(stdout);
    put(stdout, "{\"error\":");
    put_string(stdout, reason);
    end_line();
    _exit(EXIT_FAILURE);
}

void *allocated(void *memory)
{
    if (memory == NULL)
        die("out of memory");
    return memory;
}

static void *watch_output(void *unused)
{
    (void)unused;
    /* With no events asked for, poll reports only a closed or failed descriptor. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    while (poll(&output, 1, -1) < 0 && errno == EINTR)
        continue;
    _exit(EXIT_SUCCESS);
}

void exit_when_unheard(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch_output, NULL) != 0)
        die("cannot start a thread");
    pthread_detach(thread);
}

long long clock_us(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}
