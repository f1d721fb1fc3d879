#ifndef KEYS_PASSPHRASE_H
#define KEYS_PASSPHRASE_H

#include <stdbool.h>

enum { PASSPHRASE_ROOM = 1024 }; /* as in openssl's commands, which must open the same keys */

struct passphrase {
    char text[PASSPHRASE_ROOM];
};

/* Takes the value of --pass, and blanks a passphrase in it, which `ps` would show. */
bool passphrase_set_source(char *source);
/* Without a source, it asks at a terminal if it `may_ask`. */
bool passphrase_of(struct passphrase *out, const char *key, bool may_ask);
bool passphrase_for_new(struct passphrase *out, const char *key);
void passphrase_forget(void);

#endif
