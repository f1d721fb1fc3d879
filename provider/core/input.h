/* What a scheme signs or verifies: bytes in memory, or a caller's source that it reads in pieces.
 */
#ifndef PROVIDER_CORE_INPUT_H
#define PROVIDER_CORE_INPUT_H

#include "core/algorithm.h"
#include "include/cross_provider.h"

struct reader;

struct input {
    struct bytes message;
    const OSSL_PARAM *options; /* those of `signature_options` that the caller set */
    struct reader *reader;     /* in place of `message`, unless the scheme READS_WHOLE */
    bool is_digest;            /* the scheme's digester made `message` */
    bool is_callers_hash;      /* the caller made `message` with a digest that it named */
};

/* The piece at `offset`, valid until the next call, and empty at the end. A pass starts at 0 and
 * runs in order to the end, where it fails if its bytes were not those of the first pass. */
bool input_piece(struct input input, uint64_t offset, struct bytes *piece);

/* Unless `repeats`, a second pass is refused. NULL after an error. */
struct reader *reader_new(const struct algorithm *algorithm, cross_message_source source,
                          bool repeats);
void reader_free(struct reader *reader);

#endif
