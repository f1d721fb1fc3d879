#include "cross.h"
#include "hash/secrets.h"

void cross_wipe(void *memory, size_t length)
{
    if (memory != NULL)
        cthash_wipe(memory, length);
}
