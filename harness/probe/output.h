/* JSON lines, errors and clocks. */
#ifndef PROBE_OUTPUT_H
#define PROBE_OUTPUT_H

#include <stdio.h>
#include <time.h>

enum { REASON_SIZE = 512 };

/* Writes to a stream whose errors are checked once, when it is flushed or closed. */
void put(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes a JSON string, or null. */
void put_string(FILE *out, const char *text);

/* Writes `,"key":` and a JSON string, or null. */
void put_field(FILE *out, const char *key, const char *text);

/* Writes `,"key":` and the bytes as a JSON string, in Base64. */
void put_base64(FILE *out, const char *key, const void *bytes, size_t size);

/* Closes the JSON object on standard output, and sends the line. */
void end_line(void);

/* Answers with {"error": ...}, to which OpenSSL's first error is added, and exits. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns what an allocation gave, or dies if that is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));

/* Ends the process, even in the middle of a batch, once nobody reads its output. */
void exit_when_unheard(void);

long long clock_us(clockid_t clock);

#endif
