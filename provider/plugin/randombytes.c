/* NIST's API leaves this function to the caller. A library that brings its own runs that. */
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>

#include "library.h"

__attribute__((visibility("default"))) int randombytes(unsigned char *bytes,
                                                       unsigned long long size)
{
    while (size > 0) {
        const ssize_t got = getrandom(bytes, size, 0);
        if (got < 0 && errno != EINTR)
            abort(); /* Callers seldom look at the result. */
        if (got > 0) {
            bytes += got;
            size -= (size_t)got;
        }
    }
    return 0;
}
