#include "fields.h"

#include <string.h>

#include <openssl/crypto.h>

void write_bytes(struct writer *writer, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    unsigned char *grown = OPENSSL_realloc(writer->data, writer->size + size);
    if (grown == NULL) {
        writer->failed = true;
        return;
    }
    memcpy(grown + writer->size, bytes, size);
    writer->data = grown;
    writer->size += size;
}

void write_number(struct writer *writer, uint64_t number, int width)
{
    unsigned char bytes[sizeof number];
    for (int i = width - 1; i >= 0; i--, number >>= 8)
        bytes[i] = (unsigned char)number;
    writer->failed |= number != 0;
    write_bytes(writer, bytes, (size_t)width);
}

void write_vector(struct writer *writer, struct writer *content, int width)
{
    write_number(writer, content->size, width);
    write_bytes(writer, content->data, content->size);
    writer->failed |= content->failed;
    writer_free(content);
}

void writer_free(struct writer *writer)
{
    OPENSSL_free(writer->data);
    *writer = (struct writer){0};
}

struct reader read_bytes(struct reader *reader, size_t size)
{
    reader->failed |= size > reader->size;
    if (reader->failed)
        return (struct reader){.failed = true};
    const struct reader part = {.data = reader->data, .size = size};
    reader->data += size;
    reader->size -= size;
    return part;
}

uint64_t read_number(struct reader *reader, int width)
{
    const struct reader bytes = read_bytes(reader, (size_t)width);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.data[i];
    return number;
}

struct reader read_vector(struct reader *reader, int width)
{
    return read_bytes(reader, read_number(reader, width));
}

bool read_whole(const struct reader *reader)
{
    return !reader->failed && reader->size == 0;
}
