#include "mceliece.h"

const mceliece_set mceliece_sets[MCELIECE_SETS] = {
    {"mceliece348864", 12, 3488, 64, false, 2, {3, 1}},
    {"mceliece348864f", 12, 3488, 64, true, 2, {3, 1}},
    {"mceliece460896", 13, 4608, 96, false, 1, {10, 9, 6}},
    {"mceliece460896f", 13, 4608, 96, true, 1, {10, 9, 6}},
    {"mceliece6688128", 13, 6688, 128, false, 1, {7, 2, 1}},
    {"mceliece6688128f", 13, 6688, 128, true, 1, {7, 2, 1}},
    {"mceliece6960119", 13, 6960, 119, false, 1, {8}},
    {"mceliece6960119f", 13, 6960, 119, true, 1, {8}},
    {"mceliece8192128", 13, 8192, 128, false, 1, {7, 2, 1}},
    {"mceliece8192128f", 13, 8192, 128, true, 1, {7, 2, 1}},
};

const mceliece_set *mceliece_set_named(const char *name)
{
    for (size_t i = 0; i < MCELIECE_SETS; i++) {
        if (strcmp(name, mceliece_sets[i].name) == 0)
            return &mceliece_sets[i];
    }
    return NULL;
}
