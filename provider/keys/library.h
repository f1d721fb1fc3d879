#ifndef KEYS_LIBRARY_H
#define KEYS_LIBRARY_H

#include <stdbool.h>

/* OpenSSL has an SLH-DSA of its own, which cannot read a message in pieces. */
#define PREFER_OURS "?provider=cross"
#define ONLY_OURS "provider=cross"

/* Uses the provider that OpenSSL's configuration activates, with its settings, so that this program
 * and `openssl` keep one log. Without one, loads the module that was installed with the program. */
bool library_open(void);
void library_close(void);

/* The one family that is signed with although it may be OpenSSL's own. `type` is a key's. */
bool is_ml_dsa(const char *type);

#endif
