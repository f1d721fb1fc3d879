/* Checks each back end's functions on lanes against its functions on one message, and writes the
 * digests of those for the test to check.
 *
 * Usage: backends          lists the back ends that run here
 *        backends NAME     reads 400 bytes. For each length up to that, writes SHA-256, its HMAC,
 *                          SHA-512 and its HMAC. The key is the input's first length % 65 bytes. */
#include <stdio.h>
#include <stdlib.h>

#include "hash/sha2.h"
#include "hash/sponge.h"

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

enum { INPUT_BYTES = 400, MOST_LANES = 16 };

static const size_t lanes32_of[WIDTH_COUNT] = {1, 4, 8, 16};
static const cthash_backend *backend;
static size_t lanes;

static void fill(void *memory, size_t length)
{
    static cthash_sponge source;
    if (source.keccak == NULL) {
        cthash_init(&source, &cthash_keccak_portable, SHAKE128_RATE);
        cthash_finish(&source, SHAKE_SUFFIX);
    }
    cthash_squeeze(&source, memory, length);
}

static void lane_bytes(uint8_t *bytes, const uint32_t *words, size_t lane, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store_be32(bytes + 4 * i, words[i * lanes + lane]);
}

static void check_compression(sha2_kind kind, size_t used)
{
    _Alignas(ALIGNMENT) uint32_t state[16 * MOST_LANES], before[16 * MOST_LANES],
        block[32 * MOST_LANES];
    fill(before, sizeof before);
    fill(block, sizeof block);
    memcpy(state, before, sizeof state);
    (kind == SHA2_256 ? backend->sha256_lanes : backend->sha512_lanes)(state, block, used);
    for (size_t lane = 0; lane < used; lane++) {
        uint8_t bytes[128], start[64], end[64];
        sha2_state one;
        lane_bytes(bytes, block, lane, kind / 2);
        lane_bytes(start, before, lane, kind / 4);
        lane_bytes(end, state, lane, kind / 4);
        if (kind == SHA2_256) {
            for (size_t i = 0; i < 8; i++)
                one.sha256[i] = load_be32(start + 4 * i);
            backend->sha256_blocks(one.sha256, bytes, 1);
        } else {
            for (size_t i = 0; i < 8; i++)
                one.sha512[i] = load_be64(start + 8 * i);
            backend->sha512_blocks(one.sha512, bytes, 1);
        }
        for (size_t i = 0; i < 8; i++)
            REQUIRE(kind == SHA2_256 ? one.sha256[i] == load_be32(end + 4 * i)
                                     : one.sha512[i] == load_be64(end + 8 * i));
    }
}

static void check_chain(uint32_t header_bytes, uint32_t value_bytes, size_t used)
{
    const uint32_t blocks = used % 2;
    const size_t steps = 1 + used % 5;
    sha256_chain chain = {
        .header_bytes = header_bytes, value_bytes, 64 * blocks + header_bytes + value_bytes};
    _Alignas(ALIGNMENT) uint32_t value[8 * MOST_LANES], before[8 * MOST_LANES],
        header[6 * MOST_LANES];
    fill(chain.start, sizeof chain.start);
    fill(before, sizeof before);
    fill(header, sizeof header);
    for (size_t lane = 0; lane < lanes; lane++)
        header[5 * lanes + lane] &= header_bytes == 22 ? 0xff7f0000 : 0xffff7f00;
    memcpy(value, before, sizeof value);
    backend->sha256_chain(value, header, &chain, steps, used);
    for (size_t lane = 0; lane < used; lane++) {
        uint8_t head[24], expected[32], found[32];
        lane_bytes(head, header, lane, 6);
        lane_bytes(expected, before, lane, 8);
        lane_bytes(found, value, lane, 8);
        for (size_t step = 0; step < steps; step++, head[header_bytes - 1]++) {
            cthash_sha2 hash;
            cthash_sha2_resume(&hash, backend, SHA2_256, chain.start, blocks);
            cthash_sha2_update(&hash, head, header_bytes);
            cthash_sha2_update(&hash, expected, value_bytes);
            cthash_sha2_final(&hash, expected, value_bytes);
        }
        REQUIRE(memcmp(found, expected, value_bytes) == 0);
    }
}

static void check_keccak(size_t words)
{
    const size_t count = CEIL_DIV(lanes, 2);
    keccak_states before, whole, part;
    fill(&before, sizeof before);
    whole = part = before;
    backend->keccak_permute(&whole);
    for (size_t lane = 0; lane < count; lane++) {
        uint64_t one[KECCAK_WORDS];
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            one[i] = before.words[i * count + lane];
        cthash_keccak_portable.permute(one);
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            REQUIRE(one[i] == whole.words[i * count + lane]);
    }
    backend->keccak_digest(part.words + 6 * count, &part, words);
    memcpy(before.words + 6 * count, &whole, 8 * words * count);
    REQUIRE(memcmp(part.words, before.words, sizeof part.words) == 0);
}

/* Long inputs take another path. Each is allocated exactly, for AddressSanitizer. */
static void check_long_messages(sha2_kind kind)
{
    for (size_t length = 4000; length < 6000; length += 61) {
        uint8_t *input = malloc(length);
        uint8_t digests[2][SHA2_512];
        REQUIRE(input != NULL);
        fill(input, length);
        for (size_t i = 0; i < 2; i++) {
            cthash_sha2 hash;
            cthash_sha2_init(&hash, i == 0 ? backend : &cthash_backend_portable, kind);
            cthash_sha2_update(&hash, input, length);
            cthash_sha2_final(&hash, digests[i], kind);
        }
        REQUIRE(memcmp(digests[0], digests[1], kind) == 0);
        free(input);
    }
}

static void write_digests(const uint8_t *input, size_t length, sha2_kind kind)
{
    const size_t piece = 1 + length * 37 % 300;
    uint8_t digest[SHA2_512];
    cthash_sha2 hash;
    cthash_sha2_init(&hash, backend, kind);
    for (size_t at = 0; at < length; at += piece)
        cthash_sha2_update(&hash, input + at, MIN(piece, length - at));
    cthash_sha2_final(&hash, digest, kind);
    fwrite(digest, 1, kind, stdout);
    cthash_hmac_init(&hash, backend, kind, input, length % 65);
    cthash_sha2_update(&hash, input, length);
    cthash_hmac_final(&hash, input, length % 65, digest, kind);
    fwrite(digest, 1, kind, stdout);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        for (size_t i = 0; engine_backend_for(WORK_SHA2, i) != NULL; i++)
            puts(engine_backend_for(WORK_SHA2, i)->name);
        return 0;
    }
    backend = cthash_hashing(engine_backend_named(WORK_SHA2, argv[1]));
    REQUIRE(backend != NULL);
    lanes = lanes32_of[backend->width];
    for (size_t used = 1; used <= lanes; used++) {
        check_compression(SHA2_256, used);
        check_compression(SHA2_512, used);
        for (uint32_t value_bytes = 16; value_bytes <= 32; value_bytes += 8) {
            check_chain(22, value_bytes, used);
            check_chain(23, value_bytes, used);
        }
    }
    for (size_t words = 1; words <= 4; words++)
        check_keccak(words);
    check_long_messages(SHA2_256);
    check_long_messages(SHA2_512);

    uint8_t input[INPUT_BYTES];
    REQUIRE(fread(input, 1, sizeof input, stdin) == sizeof input);
    for (size_t length = 0; length <= sizeof input; length++) {
        write_digests(input, length, SHA2_256);
        write_digests(input, length, SHA2_512);
    }
    return 0;
}
