#define _GNU_SOURCE
#include "system.h"

#include <sys/mman.h>
#include <unistd.h>

#include "hash/system.h"

cross_status cross_system_random(uint8_t *bytes, size_t length)
{
    return cthash_random(bytes, length) ? CROSS_OK : CROSS_ERROR_RANDOMNESS;
}

uint32_t cross_system_process(void)
{
    return (uint32_t)getpid();
}

cross_status cross_system_map_private(void **memory, size_t length)
{
    *memory = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (*memory == MAP_FAILED)
        return CROSS_ERROR_MEMORY;
#ifdef MADV_WIPEONFORK
    if (madvise(*memory, length, MADV_WIPEONFORK) == 0 &&
        madvise(*memory, length, MADV_DONTDUMP) == 0)
        return CROSS_OK;
#endif
    cross_system_unmap(*memory, length);
    return CROSS_ERROR_UNSUPPORTED;
}

void cross_system_unmap(void *memory, size_t length)
{
    munmap(memory, length);
}
