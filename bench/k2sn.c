/* The mode "k2sn": K2SN-MSS beside the XMSS set that its paper compares it with, or beside
 * another single tree that is named. Both have the same height. */
#include "k2sn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stateful/contestants.h"

/* The paper's height is 20, at which liboqs needs over an hour for one key. */
#define USUAL_SET "XMSS-SHA2_10_512"
enum { SIGNATURES_PER_SAMPLE = 8 };

typedef struct player {
    const struct swifft *swifft;
    unsigned height;
    bool keeps_tree; /* as libstateful does. Otherwise it traverses, as liboqs and the paper do */
    uint8_t seed[K2SN_SEED_BYTES];
    k2sn_tree *tree;
    k2sn_traversal *traversal;
    uint32_t next_index;
    uint8_t signature[K2SN_SIGNATURE_BYTES(K2SN_MAX_HEIGHT)];
} player;

static void release(void *context)
{
    player *p = context;
    free(p->tree);
    free(p->traversal);
}

static bool keygen(void *context)
{
    player *p = context;
    release(p);
    draw_random(p->seed, sizeof p->seed);
    p->next_index = 0;
    p->tree = k2sn_generate(p->swifft, p->seed, p->height, p->height);
    p->traversal = p->tree != NULL ? k2sn_traversal_new(p->tree) : NULL;
    return p->traversal != NULL;
}

static bool have_indexes(void *context)
{
    const player *p = context;
    return (p->tree != NULL && p->next_index + SIGNATURES_PER_SAMPLE < 1U << p->height) ||
           keygen(context);
}

static bool sign(void *context)
{
    player *p = context;
    const uint32_t index = p->next_index++;
    return p->keeps_tree
               ? k2sn_sign(p->signature, p->tree, p->seed, index, bench_message, MESSAGE_BYTES)
               : k2sn_sign_next(p->signature, p->traversal, p->seed, bench_message, MESSAGE_BYTES);
}

static bool verify(void *context)
{
    const player *p = context;
    return k2sn_verify(p->swifft, &p->tree->public_key, p->height, p->signature,
                       K2SN_SIGNATURE_BYTES(p->height), bench_message, MESSAGE_BYTES);
}

static void enter_k2sn(field *entries, const struct swifft *swifft, unsigned height,
                       bool keeps_tree, operation task)
{
    static const contestant tasks[OPERATION_COUNT] = {
        [KEYGEN] = {.run = keygen},
        [SIGN] = {.run = sign,
                  .before = have_indexes,
                  .after = verify,
                  .repeats = SIGNATURES_PER_SAMPLE},
        [VERIFY] = {.run = verify},
    };
    contestant *who =
        enter(entries, tasks[task], keeps_tree ? "K2SN-MSS, tree kept" : "K2SN-MSS", swifft->name);
    player *p = allocate(sizeof *p);

    p->swifft = swifft;
    p->height = height;
    p->keeps_tree = keeps_tree;
    who->context = p;
    who->release = release;
    if (task != KEYGEN && !(keygen(p) && (task == SIGN || sign(p))))
        fail("cannot sign", who->name);
}

/* liboqs, libstateful at its best, and libstateful with the instructions that SWIFFT has. */
static void enter_rivals(field *entries, stateful_subject *rival, const char *family,
                         operation task)
{
    field all = {.count = 0};
    char kept[32];

    (void)snprintf(kept, sizeof kept, "%s, tree kept", family);
    enter_stateful(&all, rival, task);
    for (const contestant *who = all.all; who < all.all + all.count; who++) {
        if (strcmp(who->name, "liboqs") == 0)
            enter(entries, *who, family, who->name);
        else if (who == all.all || strcmp(who->name, k2sn_backend_at(0)) == 0)
            enter(entries, *who, kept, who->name);
        else
            free(who->context);
    }
}

const char *k2sn_backend_at(size_t index)
{
    const struct swifft *swifft = swifft_backend_at(index);
    return swifft != NULL ? swifft->name : NULL;
}

void bench_k2sn(char *const names[], size_t count, const options *given)
{
    const char *name = count == 0 ? USUAL_SET : names[0];
    const stateful_params set = stateful_set_named(name);
    if (count > 1 || set.levels != 1 || set.heights[0] > K2SN_MAX_HEIGHT)
        fail("name one set, with one tree of height 20 or less", name);

    stateful_subject *rival = stateful_subject_new(name);
    for (operation task = KEYGEN; task < OPERATION_COUNT; task++) {
        field entries = {.count = 0};
        for (size_t i = 0; swifft_backend_at(i) != NULL; i++)
            enter_k2sn(&entries, swifft_backend_at(i), set.heights[0], false, task);
        enter_k2sn(&entries, swifft_backend_at(0), set.heights[0], true, task);
        enter_rivals(&entries, rival, set.scheme == STATEFUL_HSS ? "LMS" : "XMSS", task);
        compete(&entries, "k2sn", operation_names[task], given->seconds);
    }
    stateful_subject_free(rival);
}
