/* Big-endian fields, of which key files and states are made. A field that does not
 * fit sets `overrun` and reads as zero, so a caller checks once, at the end. */
#ifndef PROVIDER_SCHEMES_STATEFUL_FIELDS_H
#define PROVIDER_SCHEMES_STATEFUL_FIELDS_H

#include "core/algorithm.h"

#include <openssl/evp.h>

enum { CHECKSUM_BYTES = 32, LENGTH_BYTES = 2 };

struct field_writer {
    uint8_t *next;
    size_t room;
    bool overrun;
};

struct field_reader {
    struct bytes rest;
    bool overrun;
};

void put_bytes(struct field_writer *writer, struct bytes value);
void put_number(struct field_writer *writer, uint64_t value, size_t width);
/* The length in LENGTH_BYTES, and then the bytes. */
void put_sized(struct field_writer *writer, struct bytes value);

struct bytes get_bytes(struct field_reader *reader, size_t length);
void get_into(struct field_reader *reader, uint8_t *out, size_t length);
uint64_t get_number(struct field_reader *reader, size_t width);
struct bytes get_sized(struct field_reader *reader);
/* A sized field, ended with a zero. `room` is at least 1. */
void get_text(struct field_reader *reader, char *out, size_t room);

struct bytes text_bytes(const char *text);
/* Writes two lower-case digits for each byte, and a zero. Returns `out`. */
char *hex_text(char *out, struct bytes data);
/* Without control characters, so that it can be shown on one line. */
bool text_is_plain(const char *text);

/* Writes the CHECKSUM_BYTES of SHA-256, or raises an error. */
bool checksum(const struct algorithm *algorithm, struct bytes data, uint8_t *out);
/* The same hash, for a message in pieces. NULL after an error. */
EVP_MD_CTX *checksum_begin(const struct algorithm *algorithm);

#endif
