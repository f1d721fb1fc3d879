/* A state together with its two witnesses: the key's log, and the TPM if it has one.
 *
 * A change reaches the log before the state, so a state can only lag behind, after a crash or as a
 * restored copy. An index may be used only if none of the three knows it to be gone. Each function
 * raises an error when it fails. */
#ifndef PROVIDER_SCHEMES_STATEFUL_LEDGER_H
#define PROVIDER_SCHEMES_STATEFUL_LEDGER_H

#include "schemes/stateful/log.h"

struct ledger {
    struct log log;
    struct state_file file;
    struct range stored;    /* the range that the file had */
    struct log_line newest; /* on this state's range, when it was opened */
};

/* Locks both files, and drops from the state's range what the log knows to be gone. Unless `use`
 * only reads, a state that awaits its indexes gets them. It leaves nothing open when it fails. */
bool ledger_open(struct ledger *ledger, const struct algorithm *algorithm, const char *path,
                 const uint8_t *key_id, enum state_use use);
void ledger_close(struct ledger *ledger);

/* What `newest` says that this state has. */
struct range ledger_logged_range(const struct ledger *ledger);
/* Whether a copy of this state could not repeat what it has signed here. */
bool ledger_is_guarded(const struct ledger *ledger);
/* Drops what the TPM knows to be gone. */
bool ledger_consult(struct ledger *ledger);
/* Says why a consulted state has no index, if so. */
bool ledger_require_index(const struct ledger *ledger);
/* Warns if the file was behind. */
void ledger_warn_of_skip(const struct ledger *ledger);
/* Spends the next index of a consulted state. */
bool ledger_spend(struct ledger *ledger, const struct message_digest *digest);

/* The line for any event but a signature. `key_file` is empty if unknown. */
struct log_line ledger_line(const struct state_file *file, enum log_event event,
                            const char *key_file);
/* Takes `share`, which the log has granted, out of the consulted `source` and stores that. The
 * share shrinks if the source has gone into it. */
bool ledger_hand_over(struct state_file *source, struct range *share);
/* Gives an awaiting state the range that the log has granted it. */
bool ledger_fill(struct state_file *file, struct range range);

#endif
