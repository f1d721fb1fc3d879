/* Packing, eight elements at a time: those fill a whole number of bytes. */
#ifndef CROSS_PORTABLE_PACK_H
#define CROSS_PORTABLE_PACK_H

#include "kernels.h"

INLINE unsigned read_element(const uint8_t *packed, size_t index, unsigned bits)
{
    const size_t position = index * bits;
    return (unsigned)(load_le64(packed + position / 8) >> position % 8) & ((1U << bits) - 1);
}

INLINE void pack_narrow(uint8_t *packed, const uint8_t *in, size_t count, unsigned bits)
{
    for (size_t first = 0; first < count; first += 8, packed += bits) {
        uint64_t group = load_le64(in + first);
        if (count - first < 8)
            group &= (UINT64_C(1) << 8 * (count - first)) - 1;
        /* Close the gaps within pairs, then between them, then between fours. */
        group = (group & 0x00ff00ff00ff00ff) | (group & 0xff00ff00ff00ff00) >> (8 - bits);
        group = (group & 0x0000ffff0000ffff) | (group & 0xffff0000ffff0000) >> (16 - 2 * bits);
        group = (group & 0x00000000ffffffff) | (group & 0xffffffff00000000) >> (32 - 4 * bits);
        store_le64(packed, group);
    }
}

INLINE void pack_wide(uint8_t *packed, const uint16_t *in, size_t count)
{
    for (size_t first = 0; first < count; first += 8, packed += 9) {
        uint64_t group = 0;
        for (size_t i = 0; i < MIN(8, count - first); i++)
            group |= (uint64_t)in[first + i] << 9 * i;
        store_le64(packed, group);
        packed[8] = count - first < 8 ? 0 : (uint8_t)(in[first + 7] >> 1);
    }
}

INLINE void unpack_narrow(uint8_t *out, const uint8_t *packed, size_t count, unsigned bits)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (uint8_t)read_element(packed, i, bits);
    memset(out + count, 0, PADDED(count) - count);
}

INLINE void unpack_wide(uint16_t *out, const uint8_t *packed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (uint16_t)read_element(packed, i, 9);
    memset(out + count, 0, (PADDED(count) - count) * sizeof *out);
}

#endif
