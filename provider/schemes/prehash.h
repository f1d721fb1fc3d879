/* A digester for schemes that sign one of OpenSSL's digests of the message. */
#ifndef PROVIDER_SCHEMES_PREHASH_H
#define PROVIDER_SCHEMES_PREHASH_H

#include "scheme.h"

/* For the digester's `start`. SHAKE gives the algorithm's `digest_bytes`. */
void *prehash_start(const struct algorithm *algorithm, const char *digest);
void *prehash_copy(const void *state);
bool prehash_add(void *state, struct bytes piece);
bool prehash_finish(void *state, uint8_t *digest);
void prehash_end(void *state);

#define PREHASH_DIGESTER(start)                                                                    \
    {                                                                                              \
        start, prehash_copy, prehash_add, prehash_finish, prehash_end, NULL                        \
    }

#endif
