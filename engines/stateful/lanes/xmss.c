/* WOTS+ keys, L-trees and XMSS nodes in lanes: RFC 8391, algorithms 2, 4, 7 and 8, with the
 * PRFkeygen of SP 800-208. */
#include "xmss.h"
#include "chains.h"
#include "kernels.h"

/* The hash of a domain and an input, of which `fields` is the part that changes. */
typedef struct keyed_hash {
    lane_message message;
    lanes32 *fields;
} keyed_hash;

typedef struct workspace {
    walker walker;
    keyed_hash prf, f, keygen; /* the fields of both PRFs are an address */
} workspace;

static void open_function(lane_hasher *h, keyed_hash *function, xmss_domain domain, size_t words)
{
    const size_t prefix = xmss_domain_bytes(h->tree->n) / 4;
    message_open(h, &function->message, 4 * (prefix + words));
    function->message.words[prefix - 1] = broadcast32(domain);
    function->fields = function->message.words + prefix;
}

/* PRF takes SEED || address, and PRFkeygen takes SK_SEED || SEED || address. */
static void open_prf(lane_hasher *h, keyed_hash *prf, xmss_domain domain)
{
    const tree *t = h->tree;
    const size_t secret_words = domain == XMSS_PRF_KEYGEN ? h->value_words : 0;
    open_function(h, prf, domain, secret_words + h->value_words + ADDRESS_WORDS);
    broadcast_bytes(prf->fields, t->secret, secret_words);
    broadcast_bytes(prf->fields + secret_words, t->name, h->value_words);
    prf->fields += secret_words + h->value_words;
    prf->fields[LAYER] = broadcast32(t->layer);
    prf->fields[TREE_HIGH] = broadcast32((uint32_t)(t->number >> 32));
    prf->fields[TREE_LOW] = broadcast32((uint32_t)t->number);
    message_fix(h, &prf->message, (size_t)(prf->fields + TYPE - prf->message.words));
}

static void open_workspace(workspace *s, const tree *t, lanes32 q, size_t used, bool has_secret)
{
    lane_hasher *h = &s->walker.hasher;
    walker_open(&s->walker, t, q, used);
    open_prf(h, &s->prf, XMSS_PRF);
    open_function(h, &s->f, XMSS_F, 2 * h->value_words);
    if (has_secret)
        open_prf(h, &s->keygen, XMSS_PRF_KEYGEN);
}

/* Fills field `which` of F or H: the key is field 0, and the others are `value` under a mask. */
INLINE void fill_field(lane_hasher *h, keyed_hash *prf, keyed_hash *function, uint32_t which,
                       const lanes32 *value)
{
    const size_t count = h->value_words;
    lanes32 *field = function->fields + which * count;
    prf->fields[KEY_AND_MASK] = broadcast32(which);
    message_hash(h, &prf->message, field);
    for (size_t i = 0; which > 0 && i < count; i++)
        field[i] ^= value[i];
}

static void start(walker *w)
{
    keyed_hash *keygen = &((workspace *)w)->keygen;
    keygen->fields[LEAF] = w->q;
    keygen->fields[CHAIN] = w->chain;
    message_hash(&w->hasher, &keygen->message, w->value);
}

static void advance(walker *w, unsigned steps)
{
    workspace *s = (workspace *)w;
    lanes32 *address = s->prf.fields;
    address[TYPE] = broadcast32(XMSS_CHAIN);
    address[LEAF] = w->q;
    address[CHAIN] = w->chain;
    for (; steps > 0; steps--, w->position += 1) {
        address[POSITION] = w->position;
        fill_field(&w->hasher, &s->prf, &s->f, 0, NULL);
        fill_field(&w->hasher, &s->prf, &s->f, 1, w->value);
        message_hash(&w->hasher, &s->f.message, w->value);
    }
}

static const chain_rules rules = {start, advance};

/* RAND_HASH at the address in `prf`. The parent replaces the right child. */
static void join(lane_hasher *h, keyed_hash *prf, keyed_hash *function, const lanes32 *left,
                 lanes32 *right)
{
    fill_field(h, prf, function, 0, NULL);
    fill_field(h, prf, function, 1, left);
    fill_field(h, prf, function, 2, right);
    message_hash(h, &function->message, right);
}

/* An L-tree that takes its values one at a time. */
typedef struct l_tree {
    keyed_hash h;
    lanes32 waiting[L_TREE_HEIGHTS][MAX_VALUE_WORDS]; /* left children, by height */
} l_tree;

static void join_waiting(workspace *s, l_tree *l, unsigned height, unsigned chain)
{
    lanes32 *address = s->prf.fields;
    address[TYPE] = broadcast32(XMSS_L_TREE);
    address[HEIGHT] = broadcast32(height);
    address[INDEX] = broadcast32(chain >> (height + 1));
    join(&s->walker.hasher, &s->prf, &l->h, l->waiting[height], s->walker.value);
}

static void leaves(const tree *t, uint8_t *nodes, uint32_t first, size_t count)
{
    workspace s;
    l_tree l;
    walker *w = &s.walker;
    const size_t words = t->n / 4;
    open_workspace(&s, t, lane_numbers32() + first, count, true);
    open_function(&w->hasher, &l.h, XMSS_H, 3 * words);

    const unsigned last = t->chains - 1;
    for (unsigned chain = 0; chain < last; chain++) {
        walk_whole_chain(w, rules, chain);
        unsigned height = 0;
        for (; chain >> height & 1; height++)
            join_waiting(&s, &l, height, chain);
        copy_value(l.waiting[height], w->value, words);
    }
    /* The last value moves up unchanged wherever it has no left sibling. */
    walk_whole_chain(w, rules, last);
    for (unsigned height = 0; height < L_TREE_HEIGHTS; height++)
        if (last >> height & 1)
            join_waiting(&s, &l, height, last);

    for (size_t lane = 0; lane < count; lane++)
        store_lane(nodes + lane * t->n, w->value, lane, words);
}

static void chains(const tree *t, uint8_t *values, uint32_t q, const uint8_t *digest,
                   const uint8_t *signature)
{
    workspace s;
    open_workspace(&s, t, broadcast32(q), LANES32, signature == NULL);
    walk_chains(&s.walker, rules, values, digest, signature);
}

static void join_pairs(const tree *t, uint8_t *nodes, size_t pairs, const xmss_row *row)
{
    lane_hasher h;
    keyed_hash prf, function;
    lanes32 left[MAX_VALUE_WORDS] = {0}, right[MAX_VALUE_WORDS] = {0};
    const size_t words = t->n / 4;
    lanes_open(&h, t, LANES32);
    open_prf(&h, &prf, XMSS_PRF);
    open_function(&h, &function, XMSS_H, 3 * words);
    prf.fields[TYPE] = broadcast32(row->type);
    prf.fields[LEAF] = broadcast32(row->q);
    prf.fields[HEIGHT] = broadcast32(row->height);

    for (size_t first = 0; first < pairs; first += LANES32) {
        h.used = MIN((size_t)LANES32, pairs - first);
        for (size_t lane = 0; lane < h.used; lane++) {
            load_lane(left, lane, nodes + 2 * (first + lane) * t->n, words);
            load_lane(right, lane, nodes + (2 * (first + lane) + 1) * t->n, words);
        }
        prf.fields[INDEX] = lane_numbers32() + (row->first_parent + (uint32_t)first);
        join(&h, &prf, &function, left, right);
        for (size_t lane = 0; lane < h.used; lane++)
            store_lane(nodes + (first + lane) * t->n, right, lane, words);
    }
}

const kernels FOR_THIS_WIDTH(stateful_xmss) = {LANES32, leaves, chains, join_pairs};
