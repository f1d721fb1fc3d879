/* One action of the provider on a stateful key. Only the provider reads or changes a state. */
#ifndef KEYS_ACTION_H
#define KEYS_ACTION_H

#include "keys/commands.h"

/* A key file that an action writes. */
struct destination {
    const char *path;
    enum draft_kind kind;
    const struct form *form;
};

struct action {
    const char *name; /* the provider's */
    const char *verb; /* ours */
    const char *algorithm;
    const char *state;
    struct destination destination; /* if it has a `path`, and then only in a worker */
};

/* Passes on the request's key, --parameters, --signatures, --tpm and --moved. `result` may be NULL.
 */
bool action_run(const struct action *action, const struct request *request, EVP_PKEY **result);
/* Commits the worker. */
bool destination_write(const struct destination *destination, EVP_PKEY *key, struct draft *draft);
/* A signature may have to build a tree first. */
bool show_tree_building(EVP_PKEY_CTX *signing);

#endif
