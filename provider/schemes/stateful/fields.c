#include "schemes/stateful/fields.h"

#include "core/provider.h"
#include "schemes/prehash.h"

#include <stdio.h>
#include <string.h>

/* The application may prefer this provider, which has no digests. */
#define ANY_PROVIDER "-provider"
#define FAIL_SHA256(algorithm)                                                                     \
    FAIL(algorithm, ERR_R_EVP_LIB, "no SHA-256: is the default provider active too?")

void put_bytes(struct field_writer *writer, struct bytes value)
{
    writer->overrun |= value.length > writer->room;
    if (writer->overrun || value.length == 0)
        return;
    memcpy(writer->next, value.data, value.length);
    writer->next += value.length;
    writer->room -= value.length;
}

void put_number(struct field_writer *writer, uint64_t value, size_t width)
{
    while (width-- > 0)
        put_bytes(writer, (struct bytes){&(uint8_t){(uint8_t)(value >> 8 * width)}, 1});
}

void put_sized(struct field_writer *writer, struct bytes value)
{
    put_number(writer, value.length, LENGTH_BYTES);
    put_bytes(writer, value);
}

struct bytes get_bytes(struct field_reader *reader, size_t length)
{
    const uint8_t *start = reader->rest.data;

    reader->overrun |= length > reader->rest.length;
    if (reader->overrun)
        length = 0;
    reader->rest = (struct bytes){start + length, reader->rest.length - length};
    return (struct bytes){start, length};
}

void get_into(struct field_reader *reader, uint8_t *out, size_t length)
{
    struct bytes field = get_bytes(reader, length);

    memset(out, 0, length);
    memcpy(out, field.data, field.length);
}

uint64_t get_number(struct field_reader *reader, size_t width)
{
    struct bytes field = get_bytes(reader, width);
    uint64_t value = 0;

    for (size_t index = 0; index < field.length; index++)
        value = value << 8 | field.data[index];
    return value;
}

struct bytes get_sized(struct field_reader *reader)
{
    return get_bytes(reader, get_number(reader, LENGTH_BYTES));
}

void get_text(struct field_reader *reader, char *out, size_t room)
{
    size_t length = get_number(reader, LENGTH_BYTES);

    reader->overrun |= length >= room;
    if (reader->overrun)
        length = 0;
    get_into(reader, (uint8_t *)out, length);
    out[length] = '\0';
    reader->overrun |= strlen(out) != length || !text_is_plain(out);
}

struct bytes text_bytes(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

char *hex_text(char *out, struct bytes data)
{
    *out = '\0';
    for (size_t index = 0; index < data.length; index++)
        (void)snprintf(out + 2 * index, 3, "%02x", data.data[index]);
    return out;
}

bool text_is_plain(const char *text)
{
    for (; *text != '\0'; text++)
        if ((uint8_t)*text < ' ' || *text == '\x7f')
            return false;
    return true;
}

bool checksum(const struct algorithm *algorithm, struct bytes data, uint8_t *out)
{
    return EVP_Q_digest(algorithm->provider->library, "SHA256", ANY_PROVIDER, data.data,
                        data.length, out, NULL) ||
           FAIL_SHA256(algorithm);
}

EVP_MD_CTX *checksum_begin(const struct algorithm *algorithm)
{
    EVP_MD_CTX *hash = hash_begin(algorithm, "SHA256", ANY_PROVIDER, NULL);

    if (hash == NULL)
        (void)FAIL_SHA256(algorithm);
    return hash;
}
