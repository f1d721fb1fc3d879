/* Big-endian fields, of which key files, states and TPM commands are made. A field that does not
 * fit sets `overrun` and reads as zero, so a caller checks once, at the end. */
#ifndef PROVIDER_SCHEMES_STATEFUL_FIELDS_H
#define PROVIDER_SCHEMES_STATEFUL_FIELDS_H

#include "core/algorithm.h"

enum { CHECKSUM_BYTES = 32, LENGTH_BYTES = 2 };

struct writer {
    uint8_t *next;
    size_t room;
    bool overrun;
};

struct reader {
    struct bytes rest;
    bool overrun;
};

void put_bytes(struct writer *writer, struct bytes value);
void put_number(struct writer *writer, uint64_t value, size_t width);
/* The length in LENGTH_BYTES, and then the bytes. */
void put_sized(struct writer *writer, struct bytes value);

struct bytes get_bytes(struct reader *reader, size_t length);
void get_into(struct reader *reader, uint8_t *out, size_t length);
uint64_t get_number(struct reader *reader, size_t width);
struct bytes get_sized(struct reader *reader);
/* A sized field, ended with a zero. `room` is at least 1. */
void get_text(struct reader *reader, char *out, size_t room);

struct bytes text_bytes(const char *text);
/* Without control characters, so that it can be shown on one line. */
bool text_is_plain(const char *text);

/* Writes the CHECKSUM_BYTES of SHA-256, or raises an error. */
bool checksum(const struct algorithm *algorithm, struct bytes data, uint8_t *out);

#endif
