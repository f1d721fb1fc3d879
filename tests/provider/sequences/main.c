/* provider-sequences FIRST COUNT: runs the seeded sequences of EVP calls with those numbers, on
 * OpenSSL's SLH-DSA and on ours, and compares every result. It prints each sequence that differs in
 * a way that the manual does not list, then how often each listed difference came up. */
#include "world.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 24, SETS = 12, MAX_LISTED = 32 };

static struct set sets[SETS];
static struct world theirs = {.provider = "default"};
static struct world ours = {.provider = "cross"};
static struct {
    const char *name;
    unsigned long count;
} listed[MAX_LISTED];
static unsigned long steps_compared, signatures_made, signatures_accepted;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    (void)fprintf(stderr, "cannot %s\n", what);
    ERR_print_errors_fp(stderr);
    _Exit(2);
}

static void open_world(struct world *world)
{
    world->library = OSSL_LIB_CTX_new();
    require(RAND_set_DRBG_type(world->library, "TEST-RAND", NULL, NULL, NULL), "fix randomness");
    require(OSSL_PROVIDER_load(world->library, "default") != NULL, "load OpenSSL's provider");
    if (world == &ours)
        require(OSSL_PROVIDER_load(world->library, "cross") != NULL &&
                    EVP_set_default_properties(world->library, "?provider=cross"),
                "load our provider");
}

/* Both sides get the same random bytes, so that new keys and hedged signatures compare too. */
static void rewind_generator(struct world *world, EVP_RAND_CTX *generator)
{
    const struct blob bytes = some_bytes(world, 300);
    unsigned strength = 256;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_RAND_PARAM_TEST_ENTROPY, (void *)bytes.data, bytes.length),
        OSSL_PARAM_uint(OSSL_RAND_PARAM_STRENGTH, &strength),
        OSSL_PARAM_END,
    };

    require(generator != NULL && EVP_RAND_CTX_set_params(generator, params), "set random bytes");
}

static void rewind_generators(struct world *world)
{
    rewind_generator(world, RAND_get0_private(world->library));
    rewind_generator(world, RAND_get0_public(world->library));
}

/* OpenSSL takes up to seconds to sign with an `s` set, so most sequences have the quickest. */
static const struct set *some_set(struct world *world)
{
    size_t index = one_in(world, 6) ? below(world, SETS) | !one_in(world, 25) : 1;
    struct set *set = &sets[index];

    if (set->n != 0)
        return set;
    set->n = 16 + index / 2 % 3 * 8;
    (void)snprintf(set->name, sizeof set->name, "SLH-DSA-%s-%zu%c", index < 6 ? "SHA2" : "SHAKE",
                   8 * set->n, "sf"[index % 2]);
    for (size_t pair = 0; pair < 2; pair++) {
        EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(theirs.library, set->name, NULL);
        EVP_PKEY *key = NULL;
        const OSSL_PARAM seed[] = {OSSL_PARAM_octet_string("seed", set->secret[pair], 3 * set->n),
                                   OSSL_PARAM_END};

        for (size_t at = 0; at < 3 * set->n; at++)
            set->secret[pair][at] = (uint8_t)(at * 11 + pair);
        require(EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_params(context, seed) > 0 &&
                    EVP_PKEY_generate(context, &key) > 0 &&
                    EVP_PKEY_get_octet_string_param(key, "priv", set->secret[pair], 128, NULL),
                "make a key");
        EVP_PKEY_free(key);
        EVP_PKEY_CTX_free(context);
    }
    return set;
}

static void begin(struct world *world, unsigned long number)
{
    world->random = number * 0x9e3779b97f4a7c15U;

    const struct set *set = some_set(world);
    world->set = set;
    world->other_set = some_set(world);
    world->signature_length = 0;
    world->message = some_bytes(world, 1);
    world->keys[0] = EVP_PKEY_new_raw_private_key_ex(world->library, set->name, NULL,
                                                     set->secret[0], 4 * set->n);
    require(world->keys[0] != NULL, "import a key");
}

static void end(struct world *world)
{
    for (size_t index = 0; index < OPERATIONS; index++)
        end_operation(&world->operations[index]);
    for (size_t index = 0; index < KEYS; index++) {
        EVP_PKEY_free(world->keys[index]);
        world->keys[index] = NULL;
    }
}

static const struct step *some_step(struct world *world)
{
    size_t kind = below(world, 6);
    const struct step *step = kind < 2 ? key_steps : kind < 3 ? file_steps : signing_steps;
    size_t total = step->weight;

    for (const struct step *next = step + 1; next->run != NULL; next++)
        total += next->weight;
    for (size_t chosen = below(world, total); chosen >= step->weight; step++)
        chosen -= step->weight;
    require(step->run != NULL, "choose a step");
    return step;
}

static void take_step(struct world *world)
{
    const struct step *step = some_step(world);

    world->line[0] = '\0';
    world->difference = NULL;
    world->key_at_stake = NULL;
    world->operation_at_stake = NULL;
    rewind_generators(world);
    step->run(world);
    ERR_clear_error();
}

/* Drops on both sides what a listed difference has left unlike, so that the sequence can go on. */
static void realign(void)
{
    struct world *const both[] = {&theirs, &ours};

    for (size_t side = 0; side < 2; side++) {
        const struct world *one = both[side];

        for (size_t index = 0; index < 2; index++) {
            struct world *world = both[index];

            if (one->key_at_stake != NULL) {
                EVP_PKEY_free(world->keys[one->key_at_stake - one->keys]);
                world->keys[one->key_at_stake - one->keys] = NULL;
            }
            if (one->operation_at_stake != NULL)
                end_operation(&world->operations[one->operation_at_stake - one->operations]);
        }
    }
    ours.random = theirs.random;
    ours.message = theirs.message;
    ours.signature_length = theirs.signature_length;
    memcpy(ours.signature, theirs.signature, sizeof ours.signature);
}

static void count_listed(const char *name)
{
    size_t index = 0;

    while (listed[index].name != NULL && strcmp(listed[index].name, name) != 0)
        index++;
    listed[index].name = name;
    listed[index].count++;
}

static bool agree(unsigned long number)
{
    static char history[STEPS][LINE_BYTES];

    for (size_t step = 0; step < STEPS; step++, steps_compared++) {
        take_step(&theirs);
        take_step(&ours);
        memcpy(history[step], theirs.line, LINE_BYTES);

        const char *difference = theirs.difference != NULL ? theirs.difference : ours.difference;
        if (strcmp(theirs.line, ours.line) == 0) {
            signatures_made += strstr(ours.line, " made=") != NULL;
            signatures_accepted += strstr(ours.line, "erify=1") != NULL;
        } else if (difference != NULL) {
            count_listed(difference);
            realign();
        } else {
            printf("sequence %lu, %s:\n", number, theirs.set->name);
            for (size_t before = 0; before < step; before++)
                printf("  both   %s\n", history[before]);
            printf("  OpenSSL%s\n  ours   %s\n", theirs.line, ours.line);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    unsigned long differing = 0;

    require(argc == 3, "run without FIRST and COUNT");
    open_world(&theirs);
    open_world(&ours);

    unsigned long first = strtoul(argv[1], NULL, 10);
    unsigned long count = strtoul(argv[2], NULL, 10);
    for (unsigned long number = first; number < first + count; number++) {
        begin(&theirs, number);
        begin(&ours, number);
        differing += !agree(number);
        end(&theirs);
        end(&ours);
        (void)fflush(stdout);
    }
    for (size_t index = 0; listed[index].name != NULL; index++)
        printf("listed %lu: %s\n", listed[index].count, listed[index].name);
    printf("sequences=%lu steps=%lu signatures=%lu accepted=%lu differing=%lu\n", count,
           steps_compared, signatures_made, signatures_accepted, differing);
    return differing != 0;
}
