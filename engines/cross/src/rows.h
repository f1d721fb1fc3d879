/* The 18 parameter sets: shape, corner, t, w, tree_nodes, bits_chall1 and bits_chall2. */
#ifndef CROSS_ROWS_H
#define CROSS_ROWS_H

#define CROSS_ROW_crossrsdp128fast rsdp128, fast, 157, 82, 82, 1421, 3656
#define CROSS_ROW_crossrsdp128balanced rsdp128, balanced, 256, 215, 108, 2170, 4776
#define CROSS_ROW_crossrsdp128small rsdp128, small, 520, 488, 129, 4130, 10390
#define CROSS_ROW_crossrsdp192fast rsdp192, fast, 239, 125, 125, 2163, 5264
#define CROSS_ROW_crossrsdp192balanced rsdp192, balanced, 384, 321, 165, 3255, 8586
#define CROSS_ROW_crossrsdp192small rsdp192, small, 580, 527, 184, 4718, 12880
#define CROSS_ROW_crossrsdp256fast rsdp256, fast, 321, 167, 167, 2905, 8343
#define CROSS_ROW_crossrsdp256balanced rsdp256, balanced, 512, 427, 220, 4347, 10746
#define CROSS_ROW_crossrsdp256small rsdp256, small, 832, 762, 251, 6734, 18150
#define CROSS_ROW_crossrsdpg128fast rsdpg128, fast, 147, 76, 76, 1647, 3472
#define CROSS_ROW_crossrsdpg128balanced rsdpg128, balanced, 256, 220, 101, 2682, 4776
#define CROSS_ROW_crossrsdpg128small rsdpg128, small, 512, 484, 117, 5085, 9153
#define CROSS_ROW_crossrsdpg192fast rsdpg192, fast, 224, 119, 119, 2502, 5128
#define CROSS_ROW_crossrsdpg192balanced rsdpg192, balanced, 268, 196, 138, 2925, 6444
#define CROSS_ROW_crossrsdpg192small rsdpg192, small, 512, 463, 165, 5238, 9981
#define CROSS_ROW_crossrsdpg256fast rsdpg256, fast, 300, 153, 153, 3357, 7929
#define CROSS_ROW_crossrsdpg256balanced rsdpg256, balanced, 356, 258, 185, 3897, 8937
#define CROSS_ROW_crossrsdpg256small rsdpg256, small, 642, 575, 220, 6597, 15140

/* Of a set with seeds and responses of those sizes. */
#define CROSS_SIGNATURE_BYTES(seed, response, t, w, nodes)                                         \
    ((seed) * (6 + 3 * (nodes)) + (2 * (seed) + (response)) * ((t) - (w)))

#endif
