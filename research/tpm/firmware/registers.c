/* The FIFO interface of locality 0 over SPI, and the streaming extension.
 *
 * The paper puts its two flags in STS and its FIFO at 0x030, which all mean other things in a
 * TPM 2.0. Ours are in the vendor's range. */
#include <crosstls/fixed.h>

#include "tpm.h"

enum {
    LOCALITY_0 = 0xd40000,
    ACCESS = 0x000,
    INTF_CAPABILITY = 0x014,
    STS = 0x018,
    DATA_FIFO = 0x024,
    INTERFACE_ID = 0x030,
    DID_VID = 0xf00,
    RID = 0xf04,
    STREAM_STS = 0xf90,
    STREAMSIZE = 0xf94,
    IOSTREAM = 0xf98,
};
enum { REQUEST_USE = 1 << 1, ACTIVE_LOCALITY = 1 << 5, VALID = 1 << 7 };
enum { RETRY = 1 << 1, EXPECT = 1 << 3, DATA_AVAIL = 1 << 4, GO = 1 << 5, COMMAND_READY = 1 << 6 };
enum { BURST_SHIFT = 8, CANCEL = 1 << 24, FAMILY_2_0 = 1 << 26 };
enum { FIFO_2_0 = 3 << 28, TRANSFERS_OF_64 = 3 << 9, HAS_FIFO = 1 << 13 };
enum { NO_VENDOR_DEVICE_1 = 1 << 16, NOTHING = 0xff, BLOCK_BYTES = 1024 };

uint8_t buffer[BUFFER_BYTES];

static bool is_claimed;
static enum { IDLE, READY, RECEPTION, EXECUTION, COMPLETION } state;
static size_t filled, sent; /* of the buffer */

static struct {
    enum { UNUSED, OFFERS, ASKS } direction; /* as STREAM_STS shows it */
    size_t left;                             /* for the host to move */
    size_t at;
    response_code failure;
    uint8_t block[BLOCK_BYTES];
} stream;

static void complete(response_code code, size_t length)
{
    state = COMPLETION;
    filled = code == RC_SUCCESS ? length : HEADER_BYTES;
    sent = 0;
    set_number_at(0, 2, NO_SESSIONS);
    set_number_at(SIZE_AT, 4, filled);
    set_number_at(CODE_AT, 4, code);
}

static void fail_stream(response_code code)
{
    stream.left = 0;
    if (stream.failure == RC_SUCCESS)
        stream.failure = code;
}

/* A byte too many may come after the verdict, which it must then overturn. */
static void overrun(void)
{
    if (stream.direction == UNUSED)
        return;
    fail_stream(RC_SIZE);
    if (state == COMPLETION)
        complete(stream.failure, 0);
}

static uint32_t status(void)
{
    const uint32_t room = BUFFER_BYTES << BURST_SHIFT;
    if (state == READY)
        return COMMAND_READY | room;
    if (state == RECEPTION)
        return filled < HEADER_BYTES || filled < number_at(SIZE_AT, 4) ? EXPECT | room : room;
    return state == COMPLETION && sent < filled ? DATA_AVAIL | (filled - sent) << BURST_SHIFT : 0;
}

static uint32_t read_register(uint32_t offset)
{
    switch (offset) {
    case ACCESS:
        return VALID | (is_claimed ? ACTIVE_LOCALITY : 0);
    case INTF_CAPABILITY:
        return FIFO_2_0 | TRANSFERS_OF_64;
    case INTERFACE_ID:
        return HAS_FIFO;
    case DID_VID:
        return NO_VENDOR_DEVICE_1;
    case RID:
        return 1;
    case STS:
        return is_claimed ? VALID | FAMILY_2_0 | status() : UINT32_MAX;
    case STREAM_STS:
        return stream.left > 0 ? stream.direction : UNUSED;
    case STREAMSIZE:
        return stream.left;
    default:
        return UINT32_MAX;
    }
}

static uint8_t read_byte(uint32_t offset)
{
    if (offset == DATA_FIFO)
        return state == COMPLETION && sent < filled ? buffer[sent++] : NOTHING;
    if (offset != IOSTREAM)
        return (uint8_t)(read_register(offset & ~3u) >> 8 * (offset % 4));
    if (stream.direction != OFFERS || stream.left == 0) {
        overrun();
        return NOTHING;
    }
    stream.left--;
    return stream.block[stream.at++];
}

static void abandon_command(void)
{
    state = is_claimed ? READY : IDLE;
    filled = 0;
    stream.direction = UNUSED;
    fail_stream(RC_CANCELED);
}

static void write_byte(uint32_t offset, uint8_t byte)
{
    if (offset == ACCESS && byte == REQUEST_USE)
        is_claimed = true;
    if (!is_claimed)
        return;
    if (offset == IOSTREAM && stream.direction == ASKS && stream.left > 0) {
        stream.left--;
        stream.block[stream.at++] = byte;
    } else if (offset == IOSTREAM) {
        overrun();
    } else if (offset == DATA_FIFO && (state == READY || state == RECEPTION)) {
        state = RECEPTION;
        if (filled < BUFFER_BYTES)
            buffer[filled] = byte;
        filled += filled < SIZE_MAX;
    } else if (offset == ACCESS && byte == ACTIVE_LOCALITY) {
        is_claimed = false;
        abandon_command();
    } else if (offset == STS && byte == COMMAND_READY) {
        abandon_command();
    } else if (offset == STS && byte == GO && state == RECEPTION) {
        state = EXECUTION;
    } else if (offset == STS && byte == RETRY) {
        sent = 0;
    } else if (offset == STS + 3 && byte == CANCEL >> 24 && state == EXECUTION) {
        fail_stream(RC_CANCELED);
    }
}

/* A byte with the direction and the length less one, three of address, and then the data. */
static void serve_transfer(void)
{
    enum { READS = 0x80, LENGTH = 0x3f, NO_WAIT = 1 };
    const uint8_t first = exchange(0);
    uint32_t address = 0;
    for (int i = 0; i < 3; i++)
        address = address << 8 | exchange(i == 2 ? NO_WAIT : 0);
    uint32_t offset = address - LOCALITY_0;
    const bool is_fifo = (offset & ~3u) == DATA_FIFO || (offset & ~3u) == IOSTREAM;
    if (is_fifo)
        offset &= ~3u;
    for (int left = first & LENGTH; left >= 0; left--, offset += !is_fifo) {
        if (first & READS)
            exchange(read_byte(offset));
        else
            write_byte(offset, exchange(0));
    }
}

size_t await_command(void)
{
    while (state != EXECUTION)
        serve_transfer();
    stream.failure = RC_SUCCESS;
    stream.at = 0;
    return filled;
}

void respond(response_code code, size_t length)
{
    if (state == EXECUTION)
        complete(stream.failure != RC_SUCCESS ? stream.failure : code, length);
    while (state == COMPLETION)
        serve_transfer();
}

static bool move_block(int direction, size_t length)
{
    stream.direction = direction;
    stream.left = length;
    stream.at = 0;
    while (stream.left > 0)
        serve_transfer();
    stream.at = 0;
    return stream.failure == RC_SUCCESS;
}

bool stream_write(void *unused, const uint8_t *bytes, size_t length)
{
    (void)unused;
    spent_on(WORK);
    bool moved = true;
    for (size_t i = 0; moved && i < length; i++) {
        stream.block[stream.at++] = bytes[i];
        if (stream.at == BLOCK_BYTES)
            moved = move_block(OFFERS, BLOCK_BYTES);
    }
    spent_on(TRANSFER);
    return moved;
}

bool stream_flush(void)
{
    spent_on(WORK);
    const bool moved = move_block(OFFERS, stream.at);
    spent_on(TRANSFER);
    return moved;
}

/* SLH-DSA reads a signature once, in order. */
bool stream_read(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    spent_on(WORK);
    bool moved = true;
    for (size_t i = 0; moved && i < length; i++, offset++) {
        const size_t rest = FIXED_SIGNATURE_BYTES - offset;
        if (offset % BLOCK_BYTES == 0)
            moved = move_block(ASKS, rest < BLOCK_BYTES ? rest : BLOCK_BYTES);
        bytes[i] = stream.block[offset % BLOCK_BYTES];
    }
    spent_on(TRANSFER);
    return moved;
}
