/* Checks the kernels of every instruction set that this CPU runs, and prints their names. */
#include <string.h>

#include "check.h"

void check_kernels_small(void);
void check_kernels_portable(void);
void check_kernels_avx2(void);
void check_kernels_avx512(void);
void check_kernels_neon(void);

int main(void)
{
    static const struct {
        const char *backend, *name;
        void (*check)(void);
    } suites[] = {
        {"portable", "portable", check_kernels_portable},
        {"portable", "small", check_kernels_small},
#ifdef CTHASH_HAVE_AVX2
        {"avx2", "avx2", check_kernels_avx2},
        {"avx512", "avx512", check_kernels_avx512},
#endif
#ifdef CTHASH_HAVE_NEON
        {"neon", "neon", check_kernels_neon},
#endif
    };
    for (size_t i = 0; cross_backend_at(i) != NULL; i++) {
        for (size_t j = 0; j < sizeof suites / sizeof *suites; j++) {
            if (strcmp(cross_backend_at(i), suites[j].backend) == 0) {
                suites[j].check();
                puts(suites[j].name);
            }
        }
    }
    return 0;
}
