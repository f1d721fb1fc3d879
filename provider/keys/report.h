/* Messages, and progress. */
#ifndef KEYS_REPORT_H
#define KEYS_REPORT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* "No" is an answer: a key that cannot sign, or a signature that does not match. */
enum outcome { DONE = 0, ANSWER_IS_NO = 1, FAILED = 2 };

/* Each prints one line: a result on stdout, or a complaint on stderr. %m is errno's text. */
void tell_and_free(char *text);
void say_and_free(char *text);
#define tell(...) tell_and_free(text_of(__VA_ARGS__))
#define say(...) say_and_free(text_of(__VA_ARGS__))
#define FAIL(...) (say(__VA_ARGS__), false)

/* Empties OpenSSL's queue of errors, and gives the most telling. Valid until the next call. */
const char *library_cause(void);

/* A file's name may hold a terminal's escape codes, so this puts "?" for what is not printable. */
char *make_plain(char *text);

struct number {
    char text[sizeof "18,446,744,073,709,551,615"];
};
struct number with_commas(uint64_t value);

/* Shows how far `work` has come, once it has taken a second. */
void progress_show(const char *work, uint64_t done, uint64_t total);
void progress_end(void);

/* These end the program when memory runs out. */
void *must(void *allocated);
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);

#endif
