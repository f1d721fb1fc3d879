/* What main.c asks of a signature scheme. */
#ifndef EMBEDDED_SCHEME_H
#define EMBEDDED_SCHEME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sizes {
    size_t seed, randomness, public_key, signature;
} sizes;

/* A task's input and output. It is in flash, and so is the signature. */
typedef struct record {
    uint8_t seed[128]; /* key generation turns it into the secret key */
    uint8_t randomness[96];
    uint8_t public_key[153];
    size_t position; /* in the signature; 0 when a task starts */
    size_t message_length;
    uint8_t message[UINT16_MAX];
} record;

/* False if there is no such set. */
bool choose_set(const char *name, sizes *size);
/* Makes the keys, signs and verifies, each through run_task. */
void run_tasks(record *it);

/* main.c has these. A task takes the record. */
void run_task(const char *name, void (*task)(void *), record *it);
void require(bool condition, const char *complaint);
bool write_signature(void *it, const uint8_t *bytes, size_t length);

#endif
