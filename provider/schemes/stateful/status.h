/* What a private key's state says, as text and as parameters. Neither changes a file. */
#ifndef PROVIDER_SCHEMES_STATEFUL_STATUS_H
#define PROVIDER_SCHEMES_STATEFUL_STATUS_H

#include "schemes/stateful/secret.h"

bool status_print(const struct algorithm *algorithm, const struct secret *secret, BIO *out);
/* Answers those of manage.h, and opens no file unless one of them is asked for. */
bool status_answer(const struct algorithm *algorithm, const struct secret *secret,
                   OSSL_PARAM params[]);

#endif
