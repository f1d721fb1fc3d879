/* The lane kernels alone, for emulators and checkers that are too slow to build many trees.
 * Usage: kernels SET...
 * With the seed 0, 1, 2... marked as secret, takes the last tree of each set's lowest level. Writes
 * its leaf 3, and that leaf's one-time signature of the digest 0, 1, 2... */
#include "example.h"
#include "family.h"
#include "hash/secrets.h"

enum { Q = 3, MAX_LANES32 = 16 };

static void run_kernels(const char *name)
{
    uint8_t seed[STATEFUL_MAX_SEED_BYTES], digest[MAX_N], leaf[MAX_N];
    uint8_t leaves[MAX_LANES32 * MAX_N], signature[MAX_CHAINS_BYTES], ends[MAX_CHAINS_BYTES];
    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)i;
    memcpy(digest, seed, sizeof digest);
    secret_key key = {set_named(name), NULL, stateful_default_backend(), seed};
    const family *scheme = key.family = family_of(key.params.scheme);
    const kernels *lanes = scheme->kernels(key.backend);
    const unsigned level = key.params.levels - 1;
    tree t;
    scheme->open_tree(&t, &key, level, (key.params.signatures - 1) >> key.params.heights[level]);
    ct_classify(t.secret, t.n);

    lanes->leaves(&t, leaves, Q, lanes->lanes);
    lanes->chains(&t, signature, Q, digest, NULL);
    ct_declassify(leaves, lanes->lanes * t.n);
    ct_declassify(signature, t.chains * t.n);
    CHECK(fwrite(leaves, t.n, 1, stdout) == 1 && fwrite(signature, t.n * t.chains, 1, stdout) == 1);

    lanes->chains(&t, ends, Q, digest, signature);
    scheme->leaf_of_ends(&t, leaf, ends, Q);
    CHECK(memcmp(leaf, leaves, t.n) == 0);

    const uint32_t last_lane = (uint32_t)lanes->lanes - 1;
    lanes->chains(&t, ends, Q + last_lane, NULL, NULL);
    scheme->leaf_of_ends(&t, leaf, ends, Q + last_lane);
    ct_declassify(leaf, t.n);
    CHECK(memcmp(leaf, leaves + last_lane * t.n, t.n) == 0);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        run_kernels(argv[i]);
    return 0;
}
