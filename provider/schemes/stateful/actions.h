/* What makes, divides, mends and ends a state. All of it comes through key generation: `openssl
 * genpkey` is the one command that passes options to a provider and writes a key file. */
#ifndef PROVIDER_SCHEMES_STATEFUL_ACTIONS_H
#define PROVIDER_SCHEMES_STATEFUL_ACTIONS_H

#include "schemes/stateful/manage.h"
#include "schemes/stateful/secret.h"

#define TOLD_OPTION "moved"
/* How a message names that option. */
#define SAY_SO "say so with --" TOLD_OPTION " (for openssl, -pkeyopt " TOLD_OPTION ":yes)"

/* What the user asked of an action. The texts are as written, and NULL where absent. */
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

/* keygen.c */

extern const OSSL_PARAM stateful_keygen_options[];
bool stateful_keygen(struct key *key, const OSSL_PARAM options[]);
/* All NULL unless `options` has STATEFUL_OPTION_CALLER. */
struct stateful_caller caller_among(const OSSL_PARAM options[]);
/* These call the caller's functions of those names, if it has them, and raise an error. */
bool request_write_key(const struct request *request, const struct key *key);
bool request_publish_key(const struct request *request, const struct key *key);

/* Each action fills the empty `key`, or raises an error. `secret` is empty for the first, and the
 * existing key for the others. The first two are in making.c. */

bool action_generate(struct key *key, struct secret *secret, const struct request *request);
/* Moves the last indexes of a key's state to a new one. */
bool action_split(struct key *key, struct secret *secret, const struct request *request);

/* The rest are in upkeep.c. */

/* Names a state that was moved. */
bool action_relocate(struct key *key, struct secret *secret, const struct request *request);
/* Writes a damaged record again from the intact one. */
bool action_repair(struct key *key, struct secret *secret, const struct request *request);
/* Makes a lost state again from an old copy, without what its TPM or its log knows to be gone. */
bool action_recover(struct key *key, struct secret *secret, const struct request *request);
/* Gives the state's TPM a new address. */
bool action_readdress(struct key *key, struct secret *secret, const struct request *request);
/* Empties the state for good, and frees what it has in a TPM. */
bool action_retire(struct key *key, struct secret *secret, const struct request *request);

#endif
