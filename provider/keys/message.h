/* The file that is signed or verified, which the provider reads in pieces. */
#ifndef KEYS_MESSAGE_H
#define KEYS_MESSAGE_H

#include "include/cross_provider.h"

#include <stdbool.h>
#include <sys/stat.h>

struct message {
    const char *name;
    bool signing;
    int descriptor;
    struct stat opened;
    off_t start;   /* negative if it can be read only once */
    uint64_t size; /* 0 if unknown */
    unsigned passes;
    bool failed; /* and has said why */
};

/* "-" is the standard input. Close the message whether this succeeds or not. */
bool message_open(struct message *message, const char *name, bool signing);
/* The `read` of a cross_message_source, whose argument is the message. */
int message_read(void *argument, uint64_t offset, uint8_t *buffer, size_t room, size_t *length);
void message_close(struct message *message);

#endif
