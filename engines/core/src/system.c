#define _GNU_SOURCE
#include "hash/system.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

const char *cthash_setting(const char *name)
{
#ifdef __linux__
    return secure_getenv(name);
#else
    return getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
#endif
}

bool cthash_random(uint8_t *bytes, size_t length)
{
    return getentropy(bytes, length) == 0;
}
