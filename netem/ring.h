/* A packet socket that receives into mapped memory, for the delay line and the probe. */
#ifndef NETEM_RING_H
#define NETEM_RING_H

#include <linux/if_packet.h>
#include <stdbool.h>
#include <stddef.h>

struct ring {
    int socket;
    unsigned char *memory;
    size_t bytes, slot_bytes, slots;
};

/* Has room for 10,000 packets, or 64 MiB. A `raw` one takes whole frames behind the kernel's
 * offload header, and another takes what follows the link's header. On failure, see errno. */
bool ring_open(struct ring *ring, const char *device, bool raw, bool outgoing_too);

/* NULL if the kernel has not filled that slot. */
struct tpacket2_hdr *ring_slot(const struct ring *ring, size_t index);

/* How many packets have found the ring full since the last call, or -1. */
long long ring_overflow(const struct ring *ring);

#endif
