/* Takes the place of this folder in a build without liboqs, whose rows are then not offered. */
#include "schemes/liboqs/liboqs.h"

static bool lacks(struct algorithm *algorithm)
{
    (void)algorithm;
    return false;
}

const char *const liboqs_version = NULL;
const struct scheme liboqs_scheme = {.open = lacks};
const struct scheme liboqs_kem_scheme = {.open = lacks};
