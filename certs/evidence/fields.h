/* TLS's presentation language: big-endian numbers, and byte strings behind their length.
 * A fault sticks to the reader or writer, so it is checked once, at the end. */
#ifndef EVIDENCE_FIELDS_H
#define EVIDENCE_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct writer {
    unsigned char *data;
    size_t size;
    bool failed;
};

void write_bytes(struct writer *writer, const void *bytes, size_t size);

/* Fails if the number needs more than `width` bytes. */
void write_number(struct writer *writer, uint64_t number, int width);

/* Writes the length of `content` in `width` bytes and then the content, which it frees. */
void write_vector(struct writer *writer, struct writer *content, int width);

void writer_free(struct writer *writer);

struct reader {
    const unsigned char *data;
    size_t size;
    bool failed;
};

struct reader read_bytes(struct reader *reader, size_t size);
uint64_t read_number(struct reader *reader, int width);
struct reader read_vector(struct reader *reader, int width);

/* True if nothing was missing and nothing is left. */
bool read_whole(const struct reader *reader);

#endif
