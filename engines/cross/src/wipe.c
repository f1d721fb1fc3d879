#include "cross.h"
#include "hash/secrets.h"

void cross_wipe(void *memory, size_t length)
{
    cthash_wipe(memory, length);
}
