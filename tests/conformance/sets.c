/* Sets, their names, the statuses, and the choice of back end. */
#include <ctype.h>

#include "checks.h"

static void print_set(const engine_set *set)
{
    printf("{\"name\": \"%s\", \"engine\": \"%s\", \"kem\": %d, \"stateful\": %d, \"seed\": %zu, "
           "\"randomness\": %zu, \"arithmetic\": %d, \"variable\": \"%s\", \"chosen\": \"%s\", "
           "\"backends\": [",
           set->name, set->engine, set->kind == ENGINE_KEM, (set->features & ENGINE_STATEFUL) != 0,
           set->seed_bytes, set->randomness_bytes,
           (set->operations->choice->work & WORK_ARITHMETIC) != 0,
           set->operations->choice->variable ? set->operations->choice->variable : "",
           engine_backend_name(set) ? engine_backend_name(set) : "");
    for (size_t i = 0; engine_backend_at(set, i) != NULL; i++)
        printf("%s\"%s\"", i > 0 ? ", " : "", engine_backend_at(set, i));
    puts("]}");
}

/* Prints a line of JSON for the set, or for each listed one if the name is "all". */
void describe(const char *setting, const char *name)
{
    (void)setting;
    engine_set set;
    for (size_t i = 0; strcmp(name, "all") == 0 && engine_set_at(&set, i); i++)
        print_set(&set);
    if (engine_set_named(&set, name, NULL) == ENGINE_OK)
        print_set(&set);
}

/* Prints the back end of a key without options, or why there is none. */
void check_choice(const char *setting, const char *name)
{
    (void)setting;
    example it = blank_example(name);
    const char *chosen = engine_backend_name(&it.set);
    const char *variable = it.set.operations->choice->variable;
    CHECK(setenv(variable ? variable : "CROSSTLS_BACKEND", chosen ? "abacus" : "portable", 1) == 0);
    CHECK(engine_backend_name(&it.set) == chosen);

    const engine_status status = take_step(&it, LOAD_SEED);
    CHECK(status == (chosen != NULL ? ENGINE_OK : ENGINE_ERROR_BACKEND));
    puts(chosen != NULL ? it.key->backend->name : engine_status_text(status));
    it.options.backend = "portable";
    advance(&it, LOAD_SEED);
    CHECK(strcmp(it.key->backend->name, "portable") == 0);
    free_example(&it);
}

/* The front's fixed buffers, and its calls without a check for NULL, rest on these. */
static void check_description(const engine_set *set)
{
    const engine_operations *does = set->operations;
    const bool kem = set->kind == ENGINE_KEM;
    CHECK(kem || set->kind == ENGINE_SIGNATURE);
    CHECK(set->name[0] != '\0' && set->category <= 5 && set->standing <= ENGINE_WEAKENED);
    CHECK(set->public_key_bytes > 0 && set->secret_key_bytes > 0 && set->seed_bytes >= 16);
    CHECK(MAX(set->seed_bytes, set->randomness_bytes) <= ENGINE_MAX_RANDOM_BYTES);
    CHECK(set->digest_bytes <= ENGINE_MAX_DIGEST_BYTES);
    CHECK((set->signature_bytes == 0) == kem);
    CHECK((set->ciphertext_bytes > 0) == kem && (set->shared_secret_bytes > 0) == kem);
    CHECK(!kem || ((set->features & ~(unsigned)ENGINE_MASKING) == 0 && set->digest_bytes == 0));
    CHECK(!(set->features & ENGINE_STATEFUL) || set->randomness_bytes == 0);
    CHECK(does->choice && does->load && does->free && does->public_key && does->export_secret);
    CHECK(kem ? does->encapsulate && does->decapsulate : does->sign && does->verify);
    CHECK(set->digest_bytes == 0 || (does->digest_start && does->digest_finish));
}

static bool names(const char *name, const engine_set *set)
{
    engine_set found;
    return engine_set_named(&found, name, NULL) == ENGINE_OK &&
           strcmp(found.name, set->name) == 0 && strcmp(found.engine, set->engine) == 0 &&
           found.operations == set->operations && found.parameters == set->parameters;
}

static void check_spellings(const engine_set *set)
{
    char typed[ENGINE_MAX_NAME_BYTES + 16], lower[ENGINE_MAX_NAME_BYTES] = "";
    for (size_t i = 0; set->name[i] != '\0'; i++)
        lower[i] = (char)(set->name[i] == '-' ? '_' : tolower((unsigned char)set->name[i]));
    CHECK(names(set->name, set) && names(lower, set));
    (void)snprintf(typed, sizeof typed, " %s\r\n", set->name);
    CHECK(names(typed, set));
    (void)snprintf(typed, sizeof typed, "%sx", set->name);
    CHECK(!names(typed, set));
    (void)snprintf(typed, sizeof typed, "%.*s", (int)strlen(set->name) - 1, set->name);
    CHECK(!names(typed, set));

    engine_set again = *set;
    CHECK_OK(engine_set_named(&again, again.name, NULL));
    CHECK(strcmp(again.name, set->name) == 0);
}

static void check_unknown_names(void)
{
    static char endless[100000];
    memset(endless, 'A', sizeof endless - 1);
    const char *const unknown[] = {"", "-", "abacus", "\xff\xfe", endless};
    engine_set set;
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        const char *why = NULL;
        CHECK(engine_set_at(&set, 0));
        REFUSED(engine_set_named(&set, unknown[i], &why), NAME);
        CHECK(why != NULL && why[0] != '\0' && set.name[0] == '\0' && set.operations == NULL);
    }
    /* What a failed look-up leaves is refused by every call. */
    engine_key *key = NULL;
    REFUSED(engine_generate(&key, &set, NULL), ARGUMENT);
    REFUSED(engine_key_from_public(&key, &set, (const uint8_t *)endless, 0, NULL), ARGUMENT);
    CHECK(!engine_backend_name(&set) && !engine_backend_at(&set, 0));
    CHECK(!engine_backend_name(NULL) && !engine_backend_at(NULL, 0));
    REFUSED(engine_set_named(&set, NULL, NULL), ARGUMENT);
    REFUSED(engine_set_named(NULL, "abacus", NULL), ARGUMENT);
    CHECK(!engine_set_at(NULL, 0) && !engine_set_at(&set, SIZE_MAX) && set.operations == NULL);
}

void check_catalogue(void)
{
    engine_set set;
    for (size_t i = 0; engine_set_at(&set, i); i++) {
        check_description(&set);
        check_spellings(&set);
    }
    check_unknown_names();

    for (int one = ENGINE_OK; one <= ENGINE_ERROR_CIPHERTEXT; one++) {
        for (int other = -1; other < one; other++)
            CHECK(strcmp(engine_status_text(one), engine_status_text(other)) != 0);
    }
    uint8_t bytes[] = {1, 2, 3};
    engine_wipe(NULL, 8);
    engine_wipe(bytes, 2);
    CHECK(is_zeros(bytes, 2) && bytes[2] == 3);
}
