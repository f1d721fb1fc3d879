/* Raw frames on one network device. Every failure ends the program with a message. */
#ifndef NETEM_PORT_H
#define NETEM_PORT_H

#include <stdint.h>

#include "ring.h"

struct port {
    const char *device;
    struct ring ring; /* Without root, a socket buffer is too small for a burst. */
    size_t next_slot;
    int64_t empty_ns; /* When the ring was last found empty. */
    bool overflowed;  /* A frame has said that others before it found the ring full. */
};

struct frame {
    struct frame *next;
    int64_t time_ns; /* On the monotonic clock. */
    size_t wire_bytes;
    /* The kernel's offload header and then the frame. That header carries the checksum that a
     * veth device leaves unfinished. */
    uint8_t data[];
};

void port_open(struct port *port, const char *device);

/* The next frame, stamped with its arrival, or NULL if none waits. The caller frees it. */
struct frame *port_receive(struct port *port);

/* How many frames have found the ring full since the last call. */
uint64_t port_overflow(const struct port *port);

void port_send(const struct port *port, const struct frame *frame);

#endif
