/* The paper's Table 1: six kernels, on the portable back end and on the fastest one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "contestants.h"
#include "kernel_calls.h"
#include "workspace.h"

enum { SIDES = 2, KERNEL_REPEATS = 256 };

#define X(isa) extern const kernel_call kernel_calls_##isa[KERNEL_CALLS];
BUILT_ISAS
#undef X

/* A back end's name starts with that of its kernels: neon-sha3 has those of neon. */
static const kernel_call *kernels_of(const char *backend)
{
#define X(isa) {#isa, kernel_calls_##isa},
    static const struct {
        const char *isa;
        const kernel_call *calls;
    } built[] = {BUILT_ISAS};
#undef X
    for (size_t i = 0; i < sizeof built / sizeof *built; i++) {
        if (strncmp(backend, built[i].isa, strlen(built[i].isa)) == 0)
            return built[i].calls;
    }
    fail("no kernels were built for", backend);
}

static bool seed_tree(void *context)
{
    cross_workspace *work = context;
    cthash_batch *batch = &cross_workspace_scratch(work, 0)->batch;
    cross_tree_grow_crown(&work->tree, batch, bench_message, work->salt);
    cross_tree_grow_branches(&work->tree, batch, work->salt, all_rounds(work));
    return true;
}

static bool merkle_tree(void *context)
{
    cross_workspace *work = context;
    cthash_batch *batch = &cross_workspace_scratch(work, 0)->batch;
    cross_tree_hash_branches(&work->tree, batch, all_rounds(work));
    cross_tree_root(&work->tree, batch, work->root);
    return true;
}

static cross_workspace *new_workspace(cross_key **key, const char *backend)
{
    static fixture zeros;
    const cross_set *set = zeros.set = cross_set_by_name("CROSSrsdp256small");
    select_backend(backend);
    *key = expand_key(&zeros);
    void *memory = aligned_alloc(ALIGNMENT, cross_workspace_bytes(*key, ROLE_SIGNER, 1));
    if (memory == NULL)
        fail("cannot prepare the trees on", backend);
    cross_workspace *work = cross_workspace_init(memory, *key, ROLE_SIGNER, 1, bench_message);
    memset(work->tree.digests, 0, cross_tree_capacity(work->params) * set->digest_bytes);
    return work;
}

void bench_kernels(char *const names[], size_t count, const options *given)
{
    if (count > 0)
        fail("the kernels are timed all together, so leave out", names[0]);
    const double seconds = given->seconds;
    static kernel_operands operands;
    const char *const backends[SIDES] = {"portable", cross_backend_at(0)};
    const kernel_call *const calls[SIDES] = {kernels_of(backends[0]), kernels_of(backends[1])};
    const size_t sides = cross_backend_at(1) != NULL ? SIDES : 1;
    contestant all[SIDES] = {0};
    cross_key *keys[SIDES];

    for (size_t call = 0; call < KERNEL_CALLS; call++) {
        for (size_t side = 0; side < sides; side++) {
            all[side] = (contestant){
                .run = calls[side][call].run, .context = &operands, .repeats = KERNEL_REPEATS};
            (void)snprintf(all[side].name, sizeof all[side].name, "%s", backends[side]);
        }
        run_contest(calls[0][call].name, "kernel", all, sides, seconds);
    }

    for (size_t side = 0; side < sides; side++) {
        all[side].context = new_workspace(&keys[side], backends[side]);
        all[side].repeats = 1;
    }
    all[0].run = all[1].run = merkle_tree;
    run_contest("Merkle tree, 832 leaves", "kernel", all, sides, seconds);
    all[0].run = all[1].run = seed_tree;
    run_contest("Seed tree, 832 leaves", "kernel", all, sides, seconds);
    for (size_t side = 0; side < sides; side++) {
        free(all[side].context);
        cross_key_free(keys[side]);
    }
}
