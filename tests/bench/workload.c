/* Runs each operation of the named sets once, on fixed inputs, inside `counted`, and prints its
 * name. With WORKLOAD_STEP set, it also counts the instructions itself, and prints that number.
 * WORKLOAD_WASTE=N plants N needless loop steps in each, to show that the guard can fail.
 * WORKLOAD_BRIEF stops after key generation. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "cross.h"
#include "steps.h"

static const uint8_t input[146] = {1, 2, 3};
static uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];

static cross_status keygen(const cross_set *set)
{
    return cross_derive_public_key(set, public_key, input, set->secret_key_bytes);
}

static cross_status sign(const cross_set *set)
{
    return cross_sign(set, signature, input, sizeof input, input, set->secret_key_bytes, input);
}

static cross_status verify(const cross_set *set)
{
    return cross_verify(set, signature, set->signature_bytes, input, sizeof input, public_key,
                        set->public_key_bytes);
}

typedef struct operation {
    const char *name;
    cross_status (*run)(const cross_set *set);
} operation;

static const operation operations[] = {{"keygen", keygen}, {"sign", sign}, {"verify", verify}};

static bool counted(const operation *task, const cross_set *set, unsigned long waste)
{
    for (volatile unsigned long step = 0; step < waste; step++)
        continue;
    return task->run(set) == CROSS_OK;
}

/* Callgrind finds `counted` by name, so the compiler must neither inline nor clone it. */
static bool (*volatile call_counted)(const operation *, const cross_set *, unsigned long) = counted;

int main(int argc, char **argv)
{
    const char *planted = getenv("WORKLOAD_WASTE");
    const unsigned long waste = planted ? strtoul(planted, NULL, 10) : 0;
    const bool stepping = getenv("WORKLOAD_STEP") != NULL;
    const size_t tasks = getenv("WORKLOAD_BRIEF") ? 1 : sizeof operations / sizeof *operations;
    if (cross_backend_name() == NULL)
        return 77;
    /* The first calls also set up the allocator and the choice of back end. */
    if (keygen(cross_set_at(0)) != CROSS_OK)
        return 1;
    for (size_t i = 0; i < (argc > 1 ? (size_t)argc - 1 : CROSS_SET_COUNT); i++) {
        const cross_set *set = argc > 1 ? cross_set_by_name(argv[i + 1]) : cross_set_at(i);
        for (size_t task = 0; task < tasks; task++) {
            if (stepping)
                steps_start();
            const bool done = set != NULL && call_counted(&operations[task], set, waste);
            const unsigned long steps = stepping ? steps_stop() : 0;
            if (!done)
                return 1;
            printf("%s %s,%lu\n", set->name, operations[task].name, steps);
        }
    }
    return 0;
}
