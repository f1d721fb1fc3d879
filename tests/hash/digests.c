/* Hashes messages in one of the ways that hash/ offers, and writes the outputs.
 *
 * Usage: digests                                 lists the implementations that run here
 *        digests NAME WAY RATE SUFFIX < REQUESTS
 * A request is five sizes of two bytes, low first: count, length, step, shared, output. The
 * `count` messages follow. Message i has length + i * step bytes, and `output` bytes come of each.
 *
 *   sponge  absorbs and squeezes `shared` + 1 bytes at a time
 *   many    absorbs `shared` bytes of each message alone, and the rest side by side
 *   batch   has no step; the last `shared` bytes of the whole words are taken from message 0
 *   carry   is the same, but four copies of message 0 ride along, and give output 0 */
#include <stdio.h>
#include <stdlib.h>

#include "engine/backend.h"
#include "hash/batch.h"
#include "hash/sponge.h"

enum { MAX_COUNT = 20, MAX_BYTES = 2048, REPEATS = 4, UNTOUCHED = 0x5a };

typedef struct request {
    size_t count, length, step, shared, output;
} request;

static const cthash_keccak *keccak;
static size_t rate;
static uint8_t suffix;
static bool carrying;
static size_t carried;
static uint8_t messages[MAX_COUNT][MAX_BYTES], outputs[MAX_COUNT][MAX_BYTES];

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void by_sponge(request it)
{
    const size_t piece = it.shared + 1;
    for (size_t i = 0; i < it.count; i++) {
        const size_t length = it.length + i * it.step;
        cthash_sponge sponge;
        cthash_init(&sponge, keccak, rate);
        for (size_t at = 0; at < length; at += piece)
            cthash_absorb(&sponge, messages[i] + at, MIN(piece, length - at));
        cthash_finish(&sponge, suffix);
        for (size_t at = 0; at < it.output; at += piece)
            cthash_squeeze(&sponge, outputs[i] + at, MIN(piece, it.output - at));
    }
}

static void by_many(request it)
{
    cthash_sponge sponges[MAX_COUNT];
    cthash_feed feeds[MAX_COUNT];
    for (size_t i = 0; i < it.count; i++) {
        const size_t length = it.length + i * it.step;
        const size_t head = MIN(it.shared + i, length);
        cthash_init(&sponges[i], keccak, rate);
        cthash_absorb(&sponges[i], messages[i], head);
        feeds[i] = (cthash_feed){&sponges[i], messages[i] + head, length - head};
    }
    cthash_absorb_many(feeds, it.count);
    for (size_t i = 0; i < it.count; i++) {
        cthash_finish(&sponges[i], suffix);
        cthash_squeeze(&sponges[i], outputs[i], it.output);
    }
}

static void by_batch(request it)
{
    const bool carry = carrying && it.count > 0;
    const size_t whole = it.length / 8 * 8;
    const size_t own = whole - it.shared;
    cthash_batch batch;
    cthash_batch_init(&batch, keccak, rate);
    cthash_batch_start(&batch, own, messages[0] + own, it.shared, it.output);
    static uint8_t repeated[REPEATS * MAX_BYTES];
    for (size_t i = 0; i < REPEATS; i++)
        memcpy(repeated + i * it.length, messages[0], it.length);
    cthash_sponge sponge;
    cthash_feed feed = {&sponge, repeated, REPEATS * it.length};
    cthash_init(&sponge, keccak, rate);
    cthash_batch_carry(&batch, carry ? &feed : NULL);
    for (size_t i = carry; i < it.count; i++) {
        const uint64_t tail = load_le64(messages[i] + whole);
        cthash_batch_push(&batch, messages[i], cthash_last_word(tail, it.length % 8, suffix),
                          outputs[i]);
    }
    cthash_batch_flush(&batch);
    if (carry) {
        carried += feed.length + rate < REPEATS * it.length;
        cthash_absorb(&sponge, feed.input, feed.length);
        cthash_finish(&sponge, suffix);
        cthash_squeeze(&sponge, outputs[0], it.output);
    }
}

static bool read_request(request *it)
{
    uint8_t bytes[10];
    if (fread(bytes, sizeof bytes, 1, stdin) != 1)
        return false;
#define SIZE(i) (bytes[2 * (i)] | (size_t)bytes[2 * (i) + 1] << 8)
    *it = (request){SIZE(0), SIZE(1), SIZE(2), SIZE(3), SIZE(4)};
    require(it->count <= MAX_COUNT && it->length + it->count * it->step + 8 <= MAX_BYTES &&
            it->output < MAX_BYTES);
    for (size_t i = 0; i < it->count; i++) {
        const size_t length = it->length + i * it->step;
        require(fread(messages[i], 1, length, stdin) == length);
        memset(messages[i] + length, 0, 8);
        outputs[i][it->output] = UNTOUCHED;
    }
    return true;
}

int main(int argc, char **argv)
{
    const engine_backend *backend = NULL;
    for (size_t i = 0; (backend = engine_backend_for(WORK_ARITHMETIC, i)) != NULL; i++) {
        /* Of those with one Keccak, the last needs no more of the CPU than that does. */
        const engine_backend *next = engine_backend_for(WORK_ARITHMETIC, i + 1);
        if (argc == 1 && (next == NULL || next->keccak != backend->keccak))
            puts(backend->name);
        else if (argc > 1 && strcmp(argv[1], backend->name) == 0)
            keccak = backend->keccak;
    }
    if (argc == 1)
        return 0;
    require(argc == 5 && keccak != NULL);
    void (*const hash)(request) = strcmp(argv[2], "sponge") == 0 ? by_sponge
                                  : strcmp(argv[2], "many") == 0 ? by_many
                                                                 : by_batch;
    carrying = strcmp(argv[2], "carry") == 0;
    rate = strtoul(argv[3], NULL, 10);
    suffix = (uint8_t)strtoul(argv[4], NULL, 10);
    for (request it; read_request(&it);) {
        hash(it);
        for (size_t i = 0; i < it.count; i++) {
            require(outputs[i][it.output] == UNTOUCHED);
            require(fwrite(outputs[i], 1, it.output, stdout) == it.output);
        }
    }
    require(!carrying || keccak->wide->lanes < 4 || carried > 0);
    return 0;
}
