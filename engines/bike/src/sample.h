/* Sparse vectors from secrets, with no rejection and no address that depends on them. */

/* A list has room for whole words, and is followed by a number that no entry has. */
enum { NO_ENTRY = INT32_MAX };
#define LIST_WORDS(count) CEIL_DIV(count, WORD_LANES)

/* Sendrier's sampler: `count` different numbers below `bound`. */
static void sample(word *list, cthash_sponge *stream, uint32_t count, uint32_t bound)
{
    for (size_t i = 0; i < LIST_WORDS(count); i++)
        list[i] = broadcast(NO_ENTRY);
    for (uint32_t i = count; i-- > 0;) {
        uint8_t bytes[4];
        cthash_squeeze(stream, bytes, sizeof bytes);
        lanes_of(list)[i] = i + (uint32_t)((uint64_t)load_le32(bytes) * (bound - i) >> 32);
    }
    /* MemorySanitizer takes a product's high half for public. */
    ct_classify(list, count * sizeof(uint32_t));
    /* Once entry j is final, each earlier entry that equals it becomes its own index. That is below
     * every later entry, so it can equal none of those. */
    static const _Alignas(word) uint32_t first_indexes[] = {SIXTEEN(+)};
    for (uint32_t j = count; j-- > 1;) {
        const word entry = broadcast(lanes_of(list)[j]), end = broadcast(j);
        word indexes = *(const word *)first_indexes;
        for (size_t i = 0; i < LIST_WORDS(j); i++, indexes += WORD_LANES) {
            const word earlier = -((indexes - end) >> 31);
            list[i] ^= (list[i] ^ indexes) & equal(list[i], entry) & earlier;
        }
    }
}

/* Sets those bits of `count` words. It visits every word for every entry, and writes up to three
 * words of zeros past the end. */
static void set_bits(word *words, size_t count, const uint32_t *list, size_t entries)
{
    static const _Alignas(word) uint32_t first_indexes[] = {SIXTEEN(+)};
    uint32_t lanes[MAX_WEIGHT], bits[MAX_WEIGHT];
    for (size_t entry = 0; entry < entries; entry++) {
        lanes[entry] = list[entry] / 32;
        bits[entry] = ct_opaque((int32_t)(UINT32_C(1) << list[entry] % 32));
    }
    for (size_t i = 0; i < count; i += 4) {
        const word indexes = *(const word *)first_indexes + (uint32_t)(i * WORD_LANES);
        word four[4] = {0};
        for (size_t entry = 0; entry < entries; entry++) {
            UNROLL
            for (uint32_t k = 0; k < 4; k++)
                four[k] |= equal(indexes + k * WORD_LANES, broadcast(lanes[entry])) & bits[entry];
        }
        memcpy(words + i, four, sizeof four);
    }
}
