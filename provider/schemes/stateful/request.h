/* What a user asked of an action, and the calls back to the program that passed it on. */
#ifndef PROVIDER_SCHEMES_STATEFUL_REQUEST_H
#define PROVIDER_SCHEMES_STATEFUL_REQUEST_H

#include "core/key.h"
#include "schemes/stateful/manage.h"

#include <openssl/core.h>

#define TOLD_OPTION "moved"
/* How a message names that option. */
#define SAY_SO "say so with --" TOLD_OPTION " (for openssl, -pkeyopt " TOLD_OPTION ":yes)"

/* The texts are as the user wrote them, and NULL where absent. */
struct request {
    const char *from;
    const char *parameters;
    const char *state;
    const char *signatures;
    const char *tpm;
    const char *key_file;
    const char *new_key_file;
    bool told; /* that this is the key itself, and no copy */
    struct stateful_caller caller;
};

/* All NULL unless `options` has STATEFUL_OPTION_CALLER. */
struct stateful_caller caller_among(const OSSL_PARAM options[]);

/* These call the caller's functions of those names, if it has them. The first two raise an error.
 */
bool request_write_key(const struct request *request, const struct key *key);
bool request_publish_key(const struct request *request, const struct key *key);
void request_withdraw_key(const struct request *request);

#endif
