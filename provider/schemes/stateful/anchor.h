/* Keeps a state's range in a TPM, where restoring a file does not reach it.
 *
 * A monotonic counter goes up with each index that is spent. The NV index after it holds the end of
 * the range, which a split lowers. The TPM changes before the state, which can only lag behind it,
 * whether after a crash or as a restored snapshot, and is then brought up to date.
 *
 * Each function raises an error when it fails. Without a TPM, each changes `range` alone. */
#ifndef PROVIDER_SCHEMES_STATEFUL_ANCHOR_H
#define PROVIDER_SCHEMES_STATEFUL_ANCHOR_H

#include "schemes/stateful/tpm.h"

/* The indexes from `next` up to but without `end`, which is never the smaller. */
struct range {
    uint64_t next;
    uint64_t end;
};

struct anchor {
    uint64_t count;  /* what the counter read when the range's `next` was current */
    uint32_t handle; /* the counter's; 0 without a TPM */
    uint8_t password[TPM_PASSWORD_BYTES];
    char address[TPM_ADDRESS_ROOM];
};

uint64_t range_size(struct range range);
/* Drops from `range` what lies outside `bounds`. */
void range_narrow(struct range *range, struct range bounds);

/* Whether a TPM answers at `address`, which here and below is NULL for no TPM. */
bool anchor_probe(const struct algorithm *algorithm, const char *address);
/* Defines the two NV indexes, for an empty range. */
bool anchor_create(const struct algorithm *algorithm, struct anchor *anchor, const char *address);
/* Gives a new anchor the end of its range. */
bool anchor_write_end(const struct algorithm *algorithm, const struct anchor *anchor, uint64_t end);
/* Takes a new address, at which the anchor's own counter must answer. */
bool anchor_readdress(const struct algorithm *algorithm, struct anchor *anchor,
                      const char *address);
/* Narrows `range` to what the log has. The counter has stepped for each index that is skipped. */
void anchor_follow(struct anchor *anchor, struct range *range, struct range logged);
/* Drops from `range` what the TPM knows to be spent or given away. */
bool anchor_consult(const struct algorithm *algorithm, struct anchor *anchor, struct range *range);
/* These two need a range that was just consulted. The first takes index `range->next`. */
bool anchor_spend(const struct algorithm *algorithm, struct anchor *anchor, struct range *range);
/* Ends `range` at `end`, or later if a copy of the state has just signed there. */
bool anchor_cut(const struct algorithm *algorithm, struct anchor *anchor, struct range *range,
                uint64_t end);
/* Frees the NV indexes of an empty range, and clears `anchor`. A failure is only a warning. */
bool anchor_release(const struct algorithm *algorithm, struct anchor *anchor);

#endif
