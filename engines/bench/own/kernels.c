/* The paper's Table 1: six kernels of CROSS, on the portable back end and on the fastest one. */
#include <stdlib.h>

#include "bench.h"
#include "kernel_calls.h"
#include "workspace.h"

enum { KERNEL_REPEATS = 256 };

#define DECLARE(name, index) extern const kernel_call kernel_calls_##name[];
#define ROW(name, index) [index] = kernel_calls_##name,

EACH_WIDTH(DECLARE)
static const kernel_call *const built[WIDTH_COUNT] = {EACH_WIDTH(ROW)};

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

static cross_workspace *new_workspace(const material *on, const char *backend)
{
    cross_key *key = native_key(job(ours(on, backend), SIGN, LOADED));
    void *memory = aligned_alloc(ALIGNMENT, cross_workspace_bytes(key, ROLE_SIGNER, 1));
    if (memory == NULL)
        fail("cannot prepare the trees on", backend);
    cross_workspace *work = cross_workspace_init(memory, key, ROLE_SIGNER, 1, bench_message);
    memset(work->tree.digests, 0, cross_tree_capacity(work->params) * on->set.digest_bytes);
    return work;
}

void race_kernels(char *const names[])
{
    static const kernel_call trees[] = {{"Merkle tree, 832 leaves", merkle_tree},
                                        {"Seed tree, 832 leaves", seed_tree}};
    static kernel_operands operands;
    if (names[0] != NULL)
        fail("the kernels are timed all together, so leave out", names[0]);
    const material *on = new_material(set_named("CROSSrsdp256small"), 0);
    describe(&on->set);
    const engine_backend *const sides[] = {engine_backend_named(WORK_ARITHMETIC, "portable"),
                                           engine_backend_for(WORK_ARITHMETIC, 0)};
    for (size_t row = 0; row < KERNEL_CALLS + 2; row++) {
        const bool is_tree = row >= KERNEL_CALLS;
        const kernel_call *call = NULL;
        for (size_t side = 0; side <= (sides[0] != sides[1]); side++) {
            const char *name = sides[side]->name;
            call = is_tree ? &trees[row - KERNEL_CALLS] : &built[sides[side]->arithmetic][row];
            enter(is_tree ? (contestant){call->run, new_workspace(on, name), .release = free}
                          : (contestant){call->run, &operands, .repeats = KERNEL_REPEATS},
                  name, "");
        }
        compete(call->name, "kernel", given.seconds, clock_read);
    }
}
