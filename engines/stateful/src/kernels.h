/* The hashing that is worth doing in lanes. lanes/ is compiled once for each vector width. */
#ifndef STATEFUL_KERNELS_H
#define STATEFUL_KERNELS_H

#include "tree.h"

/* The type word of an XMSS address. */
typedef enum xmss_address_type { XMSS_CHAIN, XMSS_L_TREE, XMSS_TREE } xmss_address_type;

/* Nodes of one height in the tree, or in the L-tree of leaf `q`. */
typedef struct xmss_row {
    xmss_address_type type;
    uint32_t q;
    unsigned height;
    uint32_t first_parent;
} xmss_row;

/* The kernels leave secrets on the stack. This much of it covers the deepest chain of calls, which
 * builds XMSS leaves with AVX-512. */
enum { KERNEL_STACK_BYTES = 56 * 1024 };

typedef struct kernels {
    size_t lanes;
    /* Leaves from `first` on, one in each lane; `count` is at most `lanes`. */
    void (*leaves)(const tree *t, uint8_t *leaves, uint32_t first, size_t count);
    /* The chains of leaf `q`, one in each lane. They run from the secrets to the digits of
     * `digest`, or to their ends if that is NULL. Given a `signature`, they run from it to the
     * ends instead. */
    void (*chains)(const tree *t, uint8_t *values, uint32_t q, const uint8_t *digest,
                   const uint8_t *signature);
    /* XMSS only. Joins the first `pairs` pairs of `nodes`, and puts their parents at its start. */
    void (*join_pairs)(const tree *t, uint8_t *nodes, size_t pairs, const xmss_row *row);
} kernels;

const kernels *stateful_lms_kernels(const cthash_backend *backend);
const kernels *stateful_xmss_kernels(const cthash_backend *backend);

/* STATEFUL_BACKEND's, or else the fastest. NULL if that names none that runs here. */
const cthash_backend *stateful_default_backend(void);
extern engine_choice stateful_choice;

#endif
