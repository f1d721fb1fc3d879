/* Prints the back ends on a CPU that lacks some features, and then the one that a name gives.
 *
 * Usage: choice FEATURES NAME, where FEATURES is a sum of the groups in hash/cpu.h. */
#include "backend.h"
#include "check.h"

static unsigned present;

bool __wrap_cthash_cpu_has(unsigned features)
{
    return (present & features) == features;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    present = (unsigned)strtoul(argv[1], NULL, 10);
    for (size_t i = 0; cross_backend_at(i) != NULL; i++)
        puts(cross_backend_at(i));
    const engine_backend *named = engine_backend_named(WORK_ARITHMETIC, argv[2]);
    puts(named ? named->name : "none");
    return 0;
}
