#include "port.h"

#include <err.h>
#include <errno.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include <linux/virtio_net.h>

#include "clock.h"

enum { OFFLOAD_BYTES = sizeof(struct virtio_net_hdr) };

void port_open(struct port *port, const char *device)
{
    *port = (struct port){.device = device};
    if (if_nametoindex(device) == 0)
        errx(EXIT_FAILURE, "there is no network device '%s'", device);
    if (ring_open(&port->ring, device, true, false))
        return;
    if (errno == EPERM)
        errx(EXIT_FAILURE, "the delay line needs the NET_RAW capability (--cap-add NET_RAW)");
    err(EXIT_FAILURE, "cannot receive on %s", device);
}

/* The kernel's stamp leaves out the time that this process took to wake. It is on the wall
 * clock, which may have been set since, so it is held to the time in which the frame can have come.
 */
static int64_t arrival_ns(const struct port *port, const struct tpacket2_hdr *slot)
{
    int64_t age = clock_ns(CLOCK_REALTIME) - ((int64_t)slot->tp_sec * NS_PER_S + slot->tp_nsec);
    int64_t arrival = clock_ns(CLOCK_MONOTONIC) - (age > 0 ? age : 0);
    return arrival > port->empty_ns ? arrival : port->empty_ns;
}

struct frame *port_receive(struct port *port)
{
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    struct tpacket2_hdr *slot = ring_slot(&port->ring, port->next_slot);
    if (slot == NULL) {
        port->empty_ns = now_ns;
        return NULL;
    }
    if (slot->tp_status & TP_STATUS_LOSING)
        port->overflowed = true;
    if (slot->tp_snaplen != slot->tp_len)
        errx(EXIT_FAILURE, "a frame on %s exceeds its MTU; turn TSO off at the sender",
             port->device);

    struct frame *frame = malloc(sizeof *frame + OFFLOAD_BYTES + slot->tp_len);
    if (frame == NULL)
        err(EXIT_FAILURE, "cannot hold a frame");
    *frame = (struct frame){.time_ns = arrival_ns(port, slot), .wire_bytes = slot->tp_len};
    memcpy(frame->data, (char *)slot + slot->tp_mac - OFFLOAD_BYTES,
           OFFLOAD_BYTES + frame->wire_bytes);

    __atomic_store_n(&slot->tp_status, TP_STATUS_KERNEL, __ATOMIC_RELEASE);
    port->next_slot = (port->next_slot + 1) % port->ring.slots;
    return frame;
}

uint64_t port_overflow(const struct port *port)
{
    const long long lost = ring_overflow(&port->ring);
    if (lost < 0)
        err(EXIT_FAILURE, "cannot count the frames lost on %s", port->device);
    return (uint64_t)lost;
}

void port_send(const struct port *port, const struct frame *frame)
{
    if (send(port->ring.socket, frame->data, OFFLOAD_BYTES + frame->wire_bytes, 0) < 0)
        err(EXIT_FAILURE, "cannot send on %s", port->device);
}
