/* One event of a key's log, and its text. */
#ifndef PROVIDER_SCHEMES_STATEFUL_LOG_LINE_H
#define PROVIDER_SCHEMES_STATEFUL_LOG_LINE_H

#include "schemes/stateful/state_file.h"

#include <stateful.h>

enum { LOG_LINE_ROOM = 2560 };

enum log_event {
    LOG_NOTHING,
    LOG_SIGNED,
    LOG_MADE,
    LOG_FOUND, /* a state that is older than its log, or came from another machine */
    LOG_SPLIT,
    LOG_RELOCATED,
    LOG_REPAIRED,
    LOG_RECOVERED,
    LOG_READDRESSED,
    LOG_DELETED,
    LOG_FREED, /* its NV indexes */
    LOG_EVENTS,
};

/* The log takes the SHA-256 if there is one, and otherwise the hash that the index signs. */
struct message_digest {
    bool has_sha256;
    uint8_t sha256[CHECKSUM_BYTES];
    stateful_message_hash salted;
    const stateful_params *params;
};

struct log_line {
    enum log_event event;
    uint8_t state_id[STATE_ID_BYTES];
    struct range range; /* what the state has left after the event */

    /* LOG_SIGNED, whose index is the one before the range. */
    const struct message_digest *digest; /* it is not read back */

    /* All others. An empty text is unknown or absent. */
    char path[STATE_PATH_ROOM];
    uint64_t inode; /* of the state; 0 if unknown */
    char key_file[STATE_PATH_ROOM];
    char tpm[TPM_ADDRESS_ROOM];
    uint32_t handle;

    /* LOG_SPLIT */
    uint8_t share_id[STATE_ID_BYTES];
    struct range share;
};

/* Writes up to LOG_LINE_ROOM bytes, with the time, the line feed and a zero, or raises an error. */
bool log_line_format(const struct algorithm *algorithm, const struct log_line *line, char *text);
/* `text` has no line feed, and is changed. False unless it is an event; its check is not read. */
bool log_line_parse(char *text, struct log_line *line);
/* Compares a line with its check. Damage is no failure here: it clears `*intact`. */
bool log_line_check(const struct algorithm *algorithm, struct bytes text, bool *intact);

#endif
