/* What the two programs do: wait for bytes, compute, and write bytes. */
#ifndef SIMULATOR_SCRIPT_H
#define SIMULATOR_SCRIPT_H

#include "scenario.h"

/* A record's header; and with the content type and the tag. */
enum { RECORD_HEADER_BYTES = 5, SEALED_FRAME_BYTES = 22 };
enum { MAX_STEPS = 4 * MAX_MESSAGES + MAX_WRITES + 2 * (MAX_BYTES / RECORD_BYTES) };

/* Each side's bytes are counted as one stream, from its hello to the end of its request or reply.
 */
struct step {
    int64_t needs; /* How much of the peer's stream must have come. */
    int64_t cpu_ns;
    int64_t written; /* The length of its own stream afterwards. */
};

struct script {
    int count;
    int64_t hello_end, handshake_end; /* Offsets in its own stream. */
    struct step steps[MAX_STEPS];
};

/* The client's clock stops after its last step. */
void write_scripts(const struct scenario *scenario, struct script scripts[2]);

#endif
