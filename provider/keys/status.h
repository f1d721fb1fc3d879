/* What the provider says of a stateful key, and how that is shown. */
#ifndef KEYS_STATUS_H
#define KEYS_STATUS_H

#include "keys/key_file.h"
#include "schemes/stateful/manage.h"

enum { PUBLIC_KEY_ROOM = 256, NAME_ROOM = 16 };

struct status {
    char path[STATEFUL_TEXT_ROOM];
    char algorithm[NAME_ROOM];
    uint8_t public_key[PUBLIC_KEY_ROOM]; /* All shares of a key have the same. */
    size_t public_key_bytes;
    /* A text that does not apply is empty. */
    char parameters[STATEFUL_TEXT_ROOM];
    char state[STATEFUL_TEXT_ROOM];
    char log[STATEFUL_TEXT_ROOM];
    char tpm[STATEFUL_TEXT_ROOM];
    char problem[STATEFUL_TEXT_ROOM];
    uint64_t capacity;
    bool has_range; /* and so the next three */
    uint64_t first;
    uint64_t next;
    uint64_t remaining;
};

bool status_read(struct status *status, const struct key_file *file);
/* Whether `remaining` is what the key can make here and now. */
bool status_is_certain(const struct status *status);
void status_warn_if_low(const struct status *status);
void status_print_table(const struct status *keys, size_t count);
void status_print_json(const struct status *keys, size_t count);

#endif
