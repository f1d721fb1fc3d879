/* Secret permutations: a sorting network, and the Benes network that a secret key holds. */
#include "internal.h"

INLINE void put_in_order(uint32_t *keys, element *riders, size_t low, size_t high)
{
    const uint32_t swaps = mask_of((uint32_t)(((uint64_t)keys[high] - keys[low]) >> 32));
    const uint32_t change = swaps & (keys[low] ^ keys[high]);
    keys[low] ^= change;
    keys[high] ^= change;
    if (riders != NULL) {
        const element moved = (element)(swaps & (riders[low] ^ riders[high]));
        riders[low] ^= moved;
        riders[high] ^= moved;
    }
}

/* Bitonic, on a power of two. Any `riders` move with their keys. */
INLINE void sort(uint32_t *keys, element *riders, size_t count)
{
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t gap = run; gap > 0; gap /= 2) {
            const size_t partner = gap == run ? 2 * gap - 1 : gap;
            for (size_t low = 0; low < count; low = (low + gap + 1) & ~gap)
                put_in_order(keys, riders, low, low ^ partner);
        }
    }
}

uint32_t mceliece_ordering(size_t m, element *order, uint32_t *keys)
{
    const size_t count = (size_t)1 << m;
    for (size_t i = 0; i < count; i++)
        order[i] = (element)i;
    sort(keys, order, count);
    uint32_t equal = 0;
    for (size_t i = 1; i < count; i++)
        equal |= zero_mask(keys[i - 1] ^ keys[i]);
    return equal;
}

/* Sorting the pairs (u(x), v(x)) leaves v after the inverse of u, with no secret address. */
static uint32_t pair(uint32_t u, uint32_t v)
{
    return u << 16 | v;
}

static NOINLINE void compose(uint32_t *pairs, size_t count)
{
    sort(pairs, NULL, count);
    for (size_t x = 0; x < count; x++)
        pairs[x] &= 0xffff;
}

/* The points of one inner network: `count` entries, `step` apart. */
typedef struct part {
    element *points;
    size_t count, step;
    uint32_t *pairs;
    element *jump, *least;
} part;

/* Finds the least member of each cycle of P(x) = p(p^-1(x ^ 1) ^ 1), by doubling jumps. The inverse
 * of any power Q of P is Q(x ^ 1) ^ 1. */
static void find_least(const part *it)
{
    const size_t count = it->count;
    for (size_t x = 0; x < count; x++) {
        it->pairs[x] = pair(it->points[x * it->step] ^ 1U, it->points[(x ^ 1) * it->step]);
        it->least[x] = (element)x;
    }
    for (size_t reach = 2; reach < count; reach *= 2) {
        compose(it->pairs, count);
        for (size_t x = 0; x < count; x++)
            it->jump[x] = (element)it->pairs[x];
        for (size_t x = 0; x < count; x++)
            it->pairs[x] = pair(it->jump[x ^ 1] ^ 1U, it->least[x]);
        compose(it->pairs, count);
        for (size_t x = 0; x < count; x++) {
            const uint32_t ahead = it->pairs[x], own = it->least[x];
            it->least[x] = (element)blend(mask_of((ahead - own) >> 31), ahead, own);
            it->pairs[x] = pair(it->jump[x ^ 1] ^ 1U, it->jump[x]);
        }
    }
}

static void add_bit(uint8_t *bits, size_t index, uint32_t low_bit)
{
    bits[index / 8] |= (uint8_t)((low_bit & 1) << index % 8);
}

/* Sets a part's outer layers, which start at those bits. Its even and odd points become the two
 * parts inside. */
static void peel(const part *it, uint8_t *control, size_t first, size_t last)
{
    const size_t count = it->count, step = it->step;
    find_least(it);
    for (uint32_t x = 0; x < count; x++)
        it->pairs[x] = pair(it->points[x * step], x);
    compose(it->pairs, count);
    for (uint32_t x = 0; x < count; x++)
        it->pairs[x] = pair(it->pairs[x], x ^ (it->least[x & ~1U] & 1U));
    compose(it->pairs, count);
    for (size_t j = 0; j < count / 2; j++) {
        const uint32_t even = it->pairs[2 * j], odd = it->pairs[2 * j + 1], swaps = mask_of(even);
        add_bit(control, first + j * step, it->least[2 * j]);
        add_bit(control, last + j * step, even);
        it->points[2 * j * step] = (element)(blend(swaps, odd, even) / 2);
        it->points[(2 * j + 1) * step] = (element)(blend(swaps, even, odd) / 2);
    }
}

void mceliece_control_bits(size_t m, uint8_t *control, element *order, uint32_t *work)
{
    const size_t size = (size_t)1 << m, layer_bits = size / 2;
    element *halves = (element *)(work + size);
    memset(control, 0, MCELIECE_CONTROL_BYTES(m));
    for (size_t level = 0; level < m - 1; level++) {
        const size_t step = (size_t)1 << level;
        for (size_t at = 0; at < step; at++) {
            const part it = {order + at, size >> level, step, work, halves, halves + size};
            peel(&it, control, level * layer_bits + at, (2 * m - 2 - level) * layer_bits + at);
        }
    }
    for (size_t at = 0; at < layer_bits; at++)
        add_bit(control, (m - 1) * layer_bits + at, order[at]);
}

/* The places in a word whose bit v is clear. */
static const uint32_t low_places[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};

static void swap_within_words(slice *words, size_t count, const uint8_t *layer, size_t v)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t swaps = load_le16(layer + 2 * i);
        for (size_t wider = 4; wider-- > v;)
            swaps = (swaps | swaps << (1U << wider)) & low_places[wider];
        for (size_t b = 0; b < MCELIECE_MAX_M; b++) {
            const uint32_t change = swaps & (words[i].bit[b] ^ words[i].bit[b] >> (1U << v));
            words[i].bit[b] ^= change ^ change << (1U << v);
        }
    }
}

static void swap_between_words(slice *words, size_t count, const uint8_t *layer, size_t gap)
{
    for (size_t low = 0; low < count; low = (low + gap + 1) & ~gap, layer += 4) {
        for (size_t b = 0; b < MCELIECE_MAX_M; b++) {
            const uint32_t change =
                load_le32(layer) & (words[low].bit[b] ^ words[low + gap].bit[b]);
            words[low].bit[b] ^= change;
            words[low + gap].bit[b] ^= change;
        }
    }
}

void mceliece_support(size_t m, slice *support, const uint8_t *control)
{
    const size_t count = (size_t)1 << m >> 5;
    /* Element x starts as x with its bits reversed. */
    for (uint32_t i = 0; i < count; i++) {
        support[i] = (slice){0};
        for (size_t v = 0; v < m; v++)
            support[i].bit[m - 1 - v] = v < 5 ? ~low_places[v] : mask_of(i >> (v - 5));
    }
    for (size_t layer = 0; layer < 2 * m - 1; layer++, control += 2 * count) {
        const size_t v = MIN(layer, 2 * m - 2 - layer);
        if (v < 5)
            swap_within_words(support, count, control, v);
        else
            swap_between_words(support, count, control, (size_t)1 << (v - 5));
    }
}
