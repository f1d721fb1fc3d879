/* Those who sign for a certificate besides its CA: transparency logs, and cosigners. */
#ifndef EVIDENCE_WITNESS_H
#define EVIDENCE_WITNESS_H

#include <openssl/sha.h>
#include <openssl/x509.h>

#include "fields.h"

enum { MAX_WITNESSES = 16 };

struct witness {
    EVP_PKEY *key;
    unsigned char id[SHA256_DIGEST_LENGTH];
    const char *properties; /* Chooses the provider that verifies. May be NULL. */
};

struct witnesses {
    struct witness each[MAX_WITNESSES];
    int count;
};

/* The SHA-256 of a SubjectPublicKeyInfo, by which RFC 6962 names logs and issuers. */
bool hash_public_key(const X509_PUBKEY *key, unsigned char hash[SHA256_DIGEST_LENGTH]);

/* Takes the key over. Fails if it is NULL, or one too many. */
bool witnesses_add(struct witnesses *witnesses, EVP_PKEY *key, const char *properties);

void witnesses_free(struct witnesses *witnesses);

/* Both of these free `message`. The signature goes behind a length of `width` bytes. */
void witness_sign(const struct witness *witness, struct writer *message, struct writer *out,
                  int width);
bool witness_verify(const struct witness *witness, struct writer *message, struct reader signature);

#endif
