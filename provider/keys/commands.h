#ifndef KEYS_COMMANDS_H
#define KEYS_COMMANDS_H

#include "keys/key_file.h"
#include "keys/report.h"

enum option_id {
    ALGORITHM,
    PARAMETERS,
    SIGNATURES,
    STATE,
    TPM,
    OUT,
    MOVED,
    KEEP_STATE,
    YES,
    JSON,
    EXPANDED,
    NAME,
    PASS,
    HELP,
    OPTION_COUNT
};

struct request {
    char **arguments;                  /* ends with NULL */
    const char *options[OPTION_COUNT]; /* NULL if absent; for a flag, "yes" */
    const struct key_file *key;        /* the first argument, unless the command wants no key */
};

typedef enum outcome command(const struct request *request);

command command_list, command_remaining, command_log, command_public, command_array;
command command_generate, command_split, command_relocate;
command command_repair, command_recover, command_readdress, command_delete;
command command_sign, command_verify;

#endif
