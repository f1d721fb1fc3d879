#include "ring.h"

#include <arpa/inet.h>
#include <linux/if_ether.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>

/* A slot also holds its header, the address, the offload and Ethernet headers, and alignment. */
enum { SLOT_OVERHEAD = 128, BLOCK_BYTES = 1 << 20, WANTED_SLOTS = 10000, MAX_BLOCKS = 64 };

static bool set(const struct ring *ring, int option, int value)
{
    return setsockopt(ring->socket, SOL_PACKET, option, &value, sizeof value) == 0;
}

bool ring_open(struct ring *ring, const char *device, bool raw, bool outgoing_too)
{
    struct ifreq request = {0};
    (void)snprintf(request.ifr_name, sizeof request.ifr_name, "%s", device);
    /* With protocol 0 nothing arrives before bind has chosen the device. */
    ring->socket = socket(AF_PACKET, (raw ? SOCK_RAW : SOCK_DGRAM) | SOCK_CLOEXEC, 0);
    if (ring->socket < 0 || ioctl(ring->socket, SIOCGIFMTU, &request) != 0)
        return false;

    ring->slot_bytes = TPACKET_ALIGN((size_t)request.ifr_mtu + SLOT_OVERHEAD);
    const size_t per_block = BLOCK_BYTES / ring->slot_bytes;
    const size_t blocks = MIN(WANTED_SLOTS / per_block + 1, MAX_BLOCKS);
    ring->slots = blocks * per_block;
    ring->bytes = blocks * BLOCK_BYTES;
    const struct tpacket_req layout = {BLOCK_BYTES, (unsigned)blocks, (unsigned)ring->slot_bytes,
                                       (unsigned)ring->slots};
    const struct sockaddr_ll link = {.sll_family = AF_PACKET,
                                     .sll_protocol = htons(ETH_P_ALL),
                                     .sll_ifindex = (int)if_nametoindex(device)};
    if (!set(ring, PACKET_VERSION, TPACKET_V2) || (raw && !set(ring, PACKET_VNET_HDR, 1)) ||
        !set(ring, PACKET_IGNORE_OUTGOING, !outgoing_too) ||
        setsockopt(ring->socket, SOL_PACKET, PACKET_RX_RING, &layout, sizeof layout) != 0 ||
        bind(ring->socket, (const struct sockaddr *)&link, sizeof link) != 0)
        return false;
    ring->memory = mmap(NULL, ring->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, ring->socket, 0);
    return ring->memory != MAP_FAILED;
}

struct tpacket2_hdr *ring_slot(const struct ring *ring, size_t index)
{
    const size_t per_block = BLOCK_BYTES / ring->slot_bytes;
    struct tpacket2_hdr *slot = (void *)(ring->memory + index / per_block * BLOCK_BYTES +
                                         index % per_block * ring->slot_bytes);
    return __atomic_load_n(&slot->tp_status, __ATOMIC_ACQUIRE) & TP_STATUS_USER ? slot : NULL;
}

long long ring_overflow(const struct ring *ring)
{
    struct tpacket_stats counts;
    socklen_t size = sizeof counts;
    if (getsockopt(ring->socket, SOL_PACKET, PACKET_STATISTICS, &counts, &size) != 0)
        return -1;
    return counts.tp_drops;
}
