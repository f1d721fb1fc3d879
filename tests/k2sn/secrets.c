/* Makes keys and signatures on each back end, with a seed that Valgrind treats as undefined. With
 * an argument it also branches on a signature that still counts as secret, which must be noticed.
 */
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "k2sn.h"

enum { HEIGHT = 4, BUILT_HEIGHT = 3 };

static bool works(const struct swifft *swifft, bool leaky)
{
    static const uint8_t message[] = "A message";
    static uint8_t signature[K2SN_SIGNATURE_BYTES(HEIGHT)];
    uint8_t seed[K2SN_SEED_BYTES] = {1};

    (void)VALGRIND_MAKE_MEM_UNDEFINED(seed, sizeof seed);
    k2sn_tree *tree = k2sn_generate(swifft, seed, HEIGHT, BUILT_HEIGHT);
    k2sn_traversal *traversal = tree != NULL ? k2sn_traversal_new(tree) : NULL;
    bool ok = traversal != NULL;

    for (unsigned index = 0; ok && index < 1 << BUILT_HEIGHT; index++) {
        ok = k2sn_sign_next(signature, traversal, seed, message, sizeof message);
        (void)VALGRIND_MAKE_MEM_DEFINED(&tree->public_key, sizeof tree->public_key);
        if (!leaky)
            (void)VALGRIND_MAKE_MEM_DEFINED(signature, sizeof signature);
        ok = ok && k2sn_verify(swifft, &tree->public_key, HEIGHT, signature, sizeof signature,
                               message, sizeof message);
    }
    free(traversal);
    free(tree);
    return ok;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (size_t i = 0; swifft_backend_at(i) != NULL; i++) {
        if (!works(swifft_backend_at(i), argc > 1))
            return EXIT_FAILURE;
        puts(swifft_backend_at(i)->name);
    }
    return EXIT_SUCCESS;
}
