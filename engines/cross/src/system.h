/* All that the engine asks of the operating system, except heap memory and CROSS_BACKEND. */
#ifndef CROSS_SYSTEM_H
#define CROSS_SYSTEM_H

#include "cross.h"

/* Up to 256 random bytes. */
cross_status cross_system_random(uint8_t *bytes, size_t length);
uint32_t cross_system_process(void);

/* Zeroed pages, which a forked child finds zeroed again, and which core dumps leave out. */
cross_status cross_system_map_private(void **memory, size_t length);
void cross_system_unmap(void *memory, size_t length);

#endif
