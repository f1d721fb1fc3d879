/* What every engine asks of the operating system. A freestanding build has none of it. */
#ifndef HASH_SYSTEM_H
#define HASH_SYSTEM_H

#include "hash/compiler.h"

/* An environment variable; NULL if it is not set, or if the program runs with raised privileges. */
const char *cthash_setting(const char *name);
/* Up to 256 random bytes; false if the system gave none. */
bool cthash_random(uint8_t *bytes, size_t length);

#endif
