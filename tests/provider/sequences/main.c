/* provider-sequences FIRST COUNT [accelerate]: runs the seeded sequences of EVP calls with those
 * numbers, on OpenSSL's SLH-DSA and on ours, and compares every result. With the third word, it
 * takes the algorithms of that setting instead, and also wants OpenSSL's reason for each error.
 *
 * It prints each sequence that differs in a way that the manual does not list, then how often each
 * listed difference came up. */
#include "world.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 24, SETS = 12, MAX_LISTED = 32 };

static struct set sets[SETS];
static bool standard;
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
    OSSL_PARAM settings[] = {OSSL_PARAM_utf8_string("accelerate", "all", 3), OSSL_PARAM_END};

    world->library = OSSL_LIB_CTX_new();
    require(RAND_set_DRBG_type(world->library, "TEST-RAND", NULL, NULL, NULL), "fix randomness");
    require(OSSL_PROVIDER_load(world->library, "default") != NULL, "load OpenSSL's provider");
    if (world == &ours)
        require(OSSL_PROVIDER_load_ex(world->library, "cross", settings + !standard) != NULL &&
                    EVP_set_default_properties(world->library, "?provider=cross"),
                "load our provider");
}

/* Both sides get the same random bytes, so that new keys and hedged signatures compare too. */
static void rewind_generator(EVP_RAND_CTX *generator, struct blob bytes)
{
    unsigned strength = 256;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_RAND_PARAM_TEST_ENTROPY, (void *)bytes.data, bytes.length),
        OSSL_PARAM_uint(OSSL_RAND_PARAM_STRENGTH, &strength),
        OSSL_PARAM_END,
    };

    require(generator != NULL && EVP_RAND_CTX_set_params(generator, params), "set random bytes");
}

/* Of a standard set, ours draws from other generators, and more often. So those bytes repeat. */
static void rewind_generators(struct world *world)
{
    static uint8_t repeating[2048];
    const struct blob period = standard ? some_bytes(world, 32) : (struct blob){repeating, 1};
    const struct blob same = {repeating, sizeof repeating};

    for (size_t index = 0; index < sizeof repeating; index++)
        repeating[index] = period.data[index % period.length];
    rewind_generator(RAND_get0_private(world->library), standard ? same : some_bytes(world, 300));
    rewind_generator(RAND_get0_public(world->library), standard ? same : some_bytes(world, 300));
}

static void make_pairs(struct set *set)
{
    for (size_t pair = 0; pair < 2; pair++) {
        EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(theirs.library, set->name, NULL);
        EVP_PKEY *key = NULL;
        const OSSL_PARAM seed[] = {
            OSSL_PARAM_octet_string("seed", set->seed[pair], set->seed_bytes), OSSL_PARAM_END};

        for (size_t at = 0; at < KEY_ROOM; at++)
            set->seed[pair][at] = (uint8_t)(at * 11 + pair);
        rewind_generator(RAND_get0_private(theirs.library),
                         (struct blob){set->seed[pair], KEY_ROOM});
        rewind_generator(RAND_get0_public(theirs.library),
                         (struct blob){set->seed[pair], KEY_ROOM});
        require(EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_params(context, seed) > 0 &&
                    EVP_PKEY_generate(context, &key) > 0 &&
                    EVP_PKEY_get_octet_string_param(key, "priv", set->secret[pair], KEY_ROOM,
                                                    &set->secret_bytes) &&
                    EVP_PKEY_get_octet_string_param(key, set->signs ? "pub" : "encoded-pub-key",
                                                    set->public[pair], KEY_ROOM,
                                                    &set -> public_bytes),
                "make a key");
        EVP_PKEY_free(key);
        EVP_PKEY_CTX_free(context);
    }
}

/* OpenSSL takes up to seconds to sign with an `s` set, so most sequences have the quickest. */
static const struct set *some_slh_dsa_set(struct world *world)
{
    size_t index = one_in(world, 6) ? below(world, SETS) | !one_in(world, 25) : 1;
    struct set *set = &sets[index];

    if (set->n != 0)
        return set;
    set->signs = true;
    set->n = 16 + index / 2 % 3 * 8;
    set->seed_bytes = 3 * set->n;
    (void)snprintf(set->name, sizeof set->name, "SLH-DSA-%s-%zu%c", index < 6 ? "SHA2" : "SHAKE",
                   8 * set->n, "sf"[index % 2]);
    make_pairs(set);
    return set;
}

/* Those that this build of the provider has. */
static const struct set *some_standard_set(struct world *world)
{
    static const char *const names[] = {"ML-DSA-44",  "ML-DSA-65",   "ML-DSA-87", "ML-KEM-512",
                                        "ML-KEM-768", "ML-KEM-1024", "X25519",    "X25519MLKEM768"};
    static size_t count;

    for (size_t index = count != 0 ? COUNT(names) : 0; index < COUNT(names); index++) {
        EVP_KEYMGMT *offered = EVP_KEYMGMT_fetch(ours.library, names[index], "provider=cross");
        struct set *set = &sets[count];

        ERR_clear_error();
        if (offered == NULL)
            continue;
        EVP_KEYMGMT_free(offered);
        (void)snprintf(set->name, sizeof set->name, "%s", names[index]);
        set->is_standard = true;
        set->signs = index < 3;
        set->n = 32;
        set->seed_bytes = set->signs ? 32 : 64;
        make_pairs(set);
        count++;
    }
    require(count != 0, "accelerate anything");
    return &sets[below(world, count)];
}

static const struct set *some_set(struct world *world)
{
    return standard ? some_standard_set(world) : some_slh_dsa_set(world);
}

static void begin(struct world *world, unsigned long number)
{
    world->random = number * 0x9e3779b97f4a7c15U;

    const struct set *set = some_set(world);
    world->set = set;
    world->other_set = some_set(world);
    world->signature_length = 0;
    world->message = some_bytes(world, 1);
    if (standard) /* importing ML-KEM makes a trial exchange */
        rewind_generators(world);
    world->keys[0] = EVP_PKEY_new_raw_private_key_ex(world->library, set->name, NULL,
                                                     set->secret[0], set->secret_bytes);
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
    const struct step *uses =
        world->set != NULL && !world->set->signs ? exchange_steps : signing_steps;
    const struct step *step = kind < 2 ? key_steps : kind < 3 ? file_steps : uses;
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
    world->reason_count = 0;
    world->has_decoded = false;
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

/* Ours may say more. */
static void note_missing_reasons(void)
{
    for (size_t index = 0; standard && index < theirs.reason_count; index++) {
        bool found = false;

        for (size_t other = 0; other < ours.reason_count; other++)
            found |= ours.reasons[other] == theirs.reasons[index];
        if (!found)
            note(&theirs, "reason=%d", theirs.reasons[index]);
    }
}

static bool agree(unsigned long number)
{
    static char history[STEPS][LINE_BYTES];

    for (size_t step = 0; step < STEPS; step++, steps_compared++) {
        take_step(&theirs);
        take_step(&ours);
        note_missing_reasons();
        memcpy(history[step], theirs.line, LINE_BYTES);

        const char *difference = theirs.difference != NULL ? theirs.difference : ours.difference;
        if (strcmp(theirs.line, ours.line) == 0) {
            signatures_made += strstr(ours.line, " made=") != NULL;
            signatures_accepted += strstr(ours.line, "erify=1") || strstr(ours.line, " shared=");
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

    standard = argc == 4 && strcmp(argv[3], "accelerate") == 0;
    require(argc == 3 + standard, "run without FIRST and COUNT");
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
