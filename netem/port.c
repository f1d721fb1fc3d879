#include "port.h"

#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/virtio_net.h>

#include "clock.h"

enum {
    OFFLOAD_BYTES = sizeof(struct virtio_net_hdr),
    /* The ring's header, the address, the offload and Ethernet headers, and their alignment. */
    SLOT_OVERHEAD = 128,
    BLOCK_BYTES = 1 << 20,
    WANTED_SLOTS = 8192,
    MAX_BLOCKS = 64,
};

static void set_option(const struct port *port, int name, const void *value, socklen_t size)
{
    if (setsockopt(port->socket, SOL_PACKET, name, value, size) != 0)
        err(EXIT_FAILURE, "cannot set packet option %d on %s", name, port->device);
}

static size_t device_mtu(const struct port *port)
{
    struct ifreq request = {0};
    (void)snprintf(request.ifr_name, sizeof request.ifr_name, "%s", port->device);
    if (ioctl(port->socket, SIOCGIFMTU, &request) != 0)
        err(EXIT_FAILURE, "cannot read the MTU of %s", port->device);
    return (size_t)request.ifr_mtu;
}

static void map_ring(struct port *port)
{
    port->slot_bytes = (device_mtu(port) + SLOT_OVERHEAD + TPACKET_ALIGNMENT - 1) /
                       TPACKET_ALIGNMENT * TPACKET_ALIGNMENT;
    size_t per_block = BLOCK_BYTES / port->slot_bytes;
    size_t blocks = WANTED_SLOTS / per_block + 1;
    if (blocks > MAX_BLOCKS)
        blocks = MAX_BLOCKS;
    port->slots = blocks * per_block;

    struct tpacket_req layout = {.tp_block_size = BLOCK_BYTES,
                                 .tp_block_nr = (unsigned)blocks,
                                 .tp_frame_size = (unsigned)port->slot_bytes,
                                 .tp_frame_nr = (unsigned)port->slots};
    set_option(port, PACKET_RX_RING, &layout, sizeof layout);
    port->ring =
        mmap(NULL, blocks * BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, port->socket, 0);
    if (port->ring == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map the receive ring of %s", port->device);
}

void port_open(struct port *port, const char *device)
{
    struct sockaddr_ll address = {.sll_family = AF_PACKET,
                                  .sll_protocol = htons(ETH_P_ALL),
                                  .sll_ifindex = (int)if_nametoindex(device)};
    if (address.sll_ifindex == 0)
        errx(EXIT_FAILURE, "there is no network device '%s'", device);

    /* With protocol 0 nothing arrives before bind has chosen the device. */
    *port = (struct port){.device = device, .socket = socket(AF_PACKET, SOCK_RAW, 0)};
    if (port->socket < 0 && errno == EPERM)
        errx(EXIT_FAILURE, "the delay line needs the NET_RAW capability (--cap-add NET_RAW)");
    if (port->socket < 0)
        err(EXIT_FAILURE, "cannot open a packet socket");

    set_option(port, PACKET_VERSION, &(int){TPACKET_V2}, sizeof(int));
    set_option(port, PACKET_VNET_HDR, &(int){1}, sizeof(int));
    set_option(port, PACKET_IGNORE_OUTGOING, &(int){1}, sizeof(int));
    map_ring(port);
    if (bind(port->socket, (struct sockaddr *)&address, sizeof address) != 0)
        err(EXIT_FAILURE, "cannot bind to %s", device);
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
    size_t per_block = BLOCK_BYTES / port->slot_bytes;
    uint8_t *start = port->ring + port->next_slot / per_block * BLOCK_BYTES +
                     port->next_slot % per_block * port->slot_bytes;
    struct tpacket2_hdr *slot = (struct tpacket2_hdr *)start;
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    uint32_t status = __atomic_load_n(&slot->tp_status, __ATOMIC_ACQUIRE);
    if (!(status & TP_STATUS_USER)) {
        port->empty_ns = now_ns;
        return NULL;
    }
    if (status & TP_STATUS_LOSING)
        port->overflowed = true;
    if (slot->tp_snaplen != slot->tp_len)
        errx(EXIT_FAILURE, "a frame on %s exceeds its MTU; turn TSO off at the sender",
             port->device);

    struct frame *frame = malloc(sizeof *frame + OFFLOAD_BYTES + slot->tp_len);
    if (frame == NULL)
        err(EXIT_FAILURE, "cannot hold a frame");
    *frame = (struct frame){.time_ns = arrival_ns(port, slot), .wire_bytes = slot->tp_len};
    memcpy(frame->data, start + slot->tp_mac - OFFLOAD_BYTES, OFFLOAD_BYTES + frame->wire_bytes);

    __atomic_store_n(&slot->tp_status, TP_STATUS_KERNEL, __ATOMIC_RELEASE);
    port->next_slot = (port->next_slot + 1) % port->slots;
    return frame;
}

uint64_t port_overflow(const struct port *port)
{
    struct tpacket_stats counts;
    if (getsockopt(port->socket, SOL_PACKET, PACKET_STATISTICS, &counts,
                   &(socklen_t){sizeof counts}) != 0)
        err(EXIT_FAILURE, "cannot count the frames lost on %s", port->device);
    return counts.tp_drops;
}

void port_send(const struct port *port, const struct frame *frame)
{
    if (send(port->socket, frame->data, OFFLOAD_BYTES + frame->wire_bytes, 0) < 0)
        err(EXIT_FAILURE, "cannot send on %s", port->device);
}
