/* Between the registers, the commands and the main loop. This is not a conforming TPM. */
#ifndef TPM_H
#define TPM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Commands and responses start with a tag of 2 bytes, their size in 4, and a code in 4. */
enum { SIZE_AT = 2, CODE_AT = 6, HEADER_BYTES = 10, BUFFER_BYTES = 1536, NO_SESSIONS = 0x8001 };

typedef enum response_code {
    RC_SUCCESS = 0,
    RC_BAD_TAG = 0x01e,
    RC_VALUE = 0x084,
    RC_HANDLE = 0x08b,
    RC_SIZE = 0x095,
    RC_SIGNATURE = 0x09b,
    RC_INITIALIZE = 0x100,
    RC_FAILURE = 0x101,
    RC_COMMAND_SIZE = 0x142,
    RC_COMMAND_CODE = 0x143,
    RC_OBJECT_MEMORY = 0x902,
    RC_CANCELED = 0x909,
} response_code;

/* The command, and then its response. */
extern uint8_t buffer[BUFFER_BYTES];

static inline uint32_t number_at(size_t offset, size_t bytes)
{
    uint32_t value = 0;
    while (bytes-- > 0)
        value = value << 8 | buffer[offset++];
    return value;
}

static inline void set_number_at(size_t offset, size_t bytes, uint32_t value)
{
    for (; bytes-- > 0; value >>= 8)
        buffer[offset + bytes] = (uint8_t)value;
}

/* registers.c. The host is answered only within these calls. */

/* Returns how many bytes the host wrote, which may be more than the buffer kept. */
size_t await_command(void);
/* Returns once the host has done with the response, which after an error is only a header. */
void respond(response_code code, size_t length);
/* Each returns false if the host gave up or overran the stream, and `respond` then says which. */
bool stream_write(void *unused, const uint8_t *bytes, size_t length);
bool stream_flush(void);
bool stream_read(void *unused, size_t offset, uint8_t *bytes, size_t length);

/* commands.c. Replaces the command of `*length` bytes with the body of its response. */
response_code execute(size_t *length);

/* main.c: what a chip's peripherals would do. */

/* One byte each way, as on SPI. */
uint8_t exchange(uint8_t reply);
bool draw_random(uint8_t *bytes, size_t length);
/* Books the instructions since the last call. */
typedef enum account { TRANSFER, WORK } account;
void spent_on(account what);

#endif
