/* What the provider needs from an implementation of signatures. Callers have checked every length,
 * and that the key has the half in use. All but `open` raise an error when they fail. */
#ifndef PROVIDER_ENGINE_H
#define PROVIDER_ENGINE_H

#include "key.h"

struct engine {
    const char *name;
    /* The `input` below is CROSS's digest of the message if this is set, else the message. */
    bool takes_digest;

    const char *(*backend)(void);
    /* Sets the algorithm's sizes. False if the engine lacks the algorithm. */
    bool (*open)(struct algorithm *algorithm);
    void (*close)(struct algorithm *algorithm); /* optional */
    /* Fills an empty key. */
    bool (*generate)(struct key *key);
    /* Checks the halves that the key was given, and completes it. */
    bool (*prepare)(struct key *key);
    bool (*sign)(struct key *key, uint8_t *signature, size_t *length, struct bytes input);
    bool (*verify)(const struct key *key, struct bytes signature, struct bytes input);
};

extern const struct engine native_engine;
extern const struct engine liboqs_engine;

/* Raises the error for any status of libcross but CROSS_OK. */
bool native_succeeded(const struct algorithm *algorithm, cross_status status);

#ifdef PROVIDER_HAS_LIBOQS
#define LIBOQS_ENGINE (&liboqs_engine)
#else
#define LIBOQS_ENGINE NULL
#endif

#endif
