/* Runs each operation once, on fixed inputs, inside `counted`, and prints its name. The setting
 * lists those to count. With WORKLOAD_STEP set, it counts the instructions itself, and prints that
 * number too. WORKLOAD_WASTE=N plants N needless loop steps, to show that the guard can fail. */
#include "checks.h"
#include "steps.h"

static bool counted(example *it, step which, unsigned long waste)
{
    for (volatile unsigned long i = 0; i < waste; i++)
        continue;
    return take_step(it, which) == ENGINE_OK;
}

/* Callgrind finds `counted` by name, so the compiler must neither inline nor clone it. */
static bool (*volatile call_counted)(example *, step, unsigned long) = counted;

static void count(example *it, step which, const char *name, const char *wanted)
{
    if (strstr(wanted, name) == NULL) {
        advance(it, which);
        return;
    }
    const char *planted = getenv("WORKLOAD_WASTE");
    const unsigned long waste = planted ? strtoul(planted, NULL, 10) : 0;
    const bool stepping = getenv("WORKLOAD_STEP") != NULL;
    if (stepping)
        steps_start();
    const bool done = call_counted(it, which, waste);
    printf("%s %s %lu\n", it->set.name, name, stepping ? steps_stop() : 0);
    CHECK(done);
}

/* A public key is expanded at its first use, so that is part of verifying and of encapsulating. */
void run_workload(const char *setting, const char *set)
{
    example it = blank_example(set);
    memset(it.seed, 1, it.set.seed_bytes);
    memset(it.randomness, 2, it.set.randomness_bytes);
    memset(it.text, 3, TEXT_BYTES);
    it.index = 0;
    /* The first calls also set up the allocator and the choice of back end. */
    CHECK(engine_backend_name(&it.set) != NULL);
    count(&it, LOAD_SEED, "keygen", setting);
    note_public_key(&it);
    if (strcmp(setting, "keygen") != 0) {
        count(&it, PRODUCE, "sign", is_kem(&it) ? "" : setting);
        count(&it, DECAPSULATE, "decapsulate", is_kem(&it) ? setting : "");
        advance(&it, LOAD_PUBLIC);
        count(&it, USE_PUBLIC, is_kem(&it) ? "encapsulate" : "verify", setting);
    }
    free_example(&it);
}
