/* Which key file a state belongs to. Every copy of that file signs from the state, but only the
 * file itself may divide, change or end it: whoever tries things in a copied folder, or clears it
 * away, does not mean the original. Each function raises an error when it refuses. */
#ifndef PROVIDER_SCHEMES_STATEFUL_OWNER_H
#define PROVIDER_SCHEMES_STATEFUL_OWNER_H

#include "schemes/stateful/actions.h"
#include "schemes/stateful/log.h"

/* Whether the request's key file may change the state, which is or was at `file->path`. Sets
 * `owner`, of STATE_PATH_ROOM bytes, to the key file that the log should name from now on. */
bool owner_check(const struct log *log, const struct state_file *file,
                 const struct request *request, char *owner);
/* Whether the state is still the file that the log saw. A backup that was put in its place looks
 * the same in every other way, while the original may live on under another name. */
bool owner_check_unreplaced(const struct log *log, const struct state_file *file,
                            const struct request *request);

#endif
