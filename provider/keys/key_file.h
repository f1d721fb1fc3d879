/* Keys and certificates as PEM or DER, and private keys as PKCS#8, encrypted or not. */
#ifndef KEYS_KEY_FILE_H
#define KEYS_KEY_FILE_H

#include "keys/files.h"
#include "keys/passphrase.h"

#include <openssl/x509.h>

/* How a private key is stored. Its replacement and its shares are stored alike. */
struct form {
    bool der;
    X509_ALGOR *encryption; /* or NULL */
    struct passphrase passphrase;
};

struct key_file {
    const char *path;
    EVP_PKEY *key;
    struct form form;
    bool alone; /* The file holds nothing else. */
};

enum wanted {
    WANT_NO_KEY,
    WANT_PUBLIC, /* from a public key, a certificate or a private key */
    WANT_PRIVATE,
    WANT_STATEFUL,
    WANT_STATEFUL_UNASKED, /* the same, with no prompt unless --pass asks for one */
    WANT_ANY_STATEFUL,     /* and what is something else succeeds, with no `key` */
};

/* Close the file whether this succeeds or not. */
bool key_file_open(struct key_file *file, const char *path, enum wanted wanted);
void key_file_close(struct key_file *file);
bool algorithm_is_stateful(const char *algorithm);
bool key_is_stateful(const EVP_PKEY *key);
bool holds_key_or_certificate(struct blob content);

/* Fails unless the result reads back as the same key. */
bool key_encode(EVP_PKEY *key, const struct form *form, struct blob *out);
void form_clear(struct form *form);

/* encryption.c. Each has a fresh salt and IV, and is NULL on failure. */
X509_ALGOR *encryption_strong(void);
X509_ALGOR *encryption_like(const X509_ALGOR *old); /* its cipher, its derivation and its cost */

#endif
