/* What a program that manages stateful keys, such as cross-keys, shares with the provider. It needs
 * no other header of ours. README.md describes the actions. */
#ifndef PROVIDER_SCHEMES_STATEFUL_MANAGE_H
#define PROVIDER_SCHEMES_STATEFUL_MANAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Parameters of a private key. One that does not apply is left unmodified. Ask for all in one call,
 * which then reads the state once. Texts are UTF8_STRINGs that fit STATEFUL_TEXT_ROOM. */
#define STATEFUL_PARAM_SET "parameters"
#define STATEFUL_PARAM_CAPACITY "capacity" /* this and the next three are uint64 */
#define STATEFUL_PARAM_FIRST "first-index" /* where a share began; 0 if that is unknown */
#define STATEFUL_PARAM_NEXT "next-index"
#define STATEFUL_PARAM_REMAINING "remaining"
#define STATEFUL_PARAM_STATE "state"
#define STATEFUL_PARAM_LOG "log"
#define STATEFUL_PARAM_TPM "tpm"
#define STATEFUL_PARAM_PROBLEM "cannot-sign"

enum { STATEFUL_TEXT_ROOM = 4096 };

/* The option of key generation and of signing that points to a `struct stateful_caller`. It is an
 * OCTET_PTR, which no command line can give: OSSL_PARAM_construct_octet_ptr(name, &pointer, sizeof
 * pointer). */
#define STATEFUL_OPTION_CALLER "caller-1"

/* Any member may be NULL. A function that returns false ends the action, which then changes
 * nothing. All are called on the caller's thread, and none may use the key's state, which is
 * locked. */
struct stateful_caller {
    /* The existing key, in place of "from": its OSSL_PKEY_PARAM_PRIV_KEY. */
    const uint8_t *key;
    size_t key_length;
    void *context;
    /* While a tree is built, for each from its first leaf. Signing uses only this one. */
    void (*progress)(void *context, uint64_t done, uint64_t total);
    /* Called by generate, split and relocate after their checks, and before any change: write the
     * resulting key, again an OSSL_PKEY_PARAM_PRIV_KEY, to a file without a name, and read it back.
     */
    bool (*write_key)(void *context, const uint8_t *key, size_t length);
    /* Then, at the moment when that is safe: give that file its name, durably. */
    bool (*publish_key)(void *context);
    /* If generate or split fails even so, and no index has moved: remove that name again. */
    void (*withdraw_key)(void *context);
};

#endif
