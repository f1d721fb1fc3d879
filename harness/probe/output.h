/* Requests, their answers in JSON lines, errors, threads and clocks. */
#ifndef PROBE_OUTPUT_H
#define PROBE_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum { REASON_SIZE = 512 };

/* The next line of standard input without its newline, or NULL. It lasts until the next call. */
char *next_request(void);

/* These add a value to the line on standard output, which is one object. A list's have no key. */
void put_text(const char *key, const char *text); /* NULL gives null. */
void put_number(const char *key, unsigned long long number);
void put_flag(const char *key, bool flag);
void put_base64(const char *key, const void *bytes, size_t size);

/* The same for an object or a list, which takes the values until it is closed. */
void open_object(const char *key);
void close_object(void);
void open_list(const char *key);
void close_list(void);

/* Both end the line. One that is held is sent with the next. */
void hold_line(void);
void end_line(void);

/* Answers with {"error": ...}, to which OpenSSL's first error is added, and exits. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns what an allocation gave, or dies if that is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));

/* Starts a thread that lasts as long as the process, or dies. */
void start_thread(void *(*run)(void *), void *argument);

long long clock_us(clockid_t clock);

#endif
