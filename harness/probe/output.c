#include "output.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/evp.h>

/* What comes before the next value. */
static const char *separator = "{";

char *next_request(void)
{
    static char line[128];
    if (fgets(line, sizeof line, stdin) == NULL)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static void print_quoted(const char *text)
{
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at < ' ' || *at == '"' || *at == '\\')
            printf("\\u%04x", *at);
        else
            putchar(*at);
    }
    putchar('"');
}

/* Starts a value with `start`, which may be all of it. */
static void begin(const char *key, const char *start)
{
    printf("%s", separator);
    if (key != NULL) {
        print_quoted(key);
        putchar(':');
    }
    printf("%s", start);
    separator = ",";
}

void put_text(const char *key, const char *text)
{
    begin(key, text != NULL ? "" : "null");
    if (text != NULL)
        print_quoted(text);
}

void put_number(const char *key, unsigned long long number)
{
    begin(key, "");
    printf("%llu", number);
}

void put_flag(const char *key, bool flag)
{
    begin(key, flag ? "true" : "false");
}

void put_base64(const char *key, const void *bytes, size_t size)
{
    char *text = allocated(malloc(EVP_ENCODE_LENGTH(size)));
    EVP_EncodeBlock((unsigned char *)text, bytes, (int)size);
    put_text(key, text);
    free(text);
}

void open_object(const char *key)
{
    begin(key, "{");
    separator = "";
}

void close_object(void)
{
    putchar('}');
    separator = ",";
}

void open_list(const char *key)
{
    begin(key, "[");
    separator = "";
}

void close_list(void)
{
    putchar(']');
    separator = ",";
}

void hold_line(void)
{
    puts("}");
    separator = "{";
}

void end_line(void)
{
    hold_line();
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
    put_text("error", reason);
    end_line();
    _exit(EXIT_FAILURE);
}

void *allocated(void *memory)
{
    if (memory == NULL)
        die("out of memory");
    return memory;
}

void start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, argument) != 0)
        die("cannot start a thread");
}

long long clock_us(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}
