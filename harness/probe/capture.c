#include "capture.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/if_ether.h>
#include <linux/if_packet.h>

#include "output.h"

/* The kernel fills a ring that is read only afterwards, so recording hardly slows the handshake.
 * It holds about 10,000 packets at an MTU of 1500. */
enum { BLOCK_BYTES = 1 << 20, BLOCKS = 16, SLOT_OVERHEAD = 128 };
enum { MAX_LINGER_US = 10000000, IPV6_HEADER_BYTES = 40 };

struct buffer {
    FILE *stream;
    char *bytes;
    size_t size;
};

/* A process makes one at a time. */
static struct {
    SSL_CTX *context;
    int socket;
    bool loopback;
    unsigned char *ring;
    size_t slot_bytes;
    unsigned missed;
    struct buffer packets, keys;
} capture;

static void log_key(const SSL *ssl, const char *line)
{
    (void)ssl;
    (void)fprintf(capture.keys.stream, "%s\n", line);
}

static bool same_host(const struct sockaddr *one, const struct sockaddr *other)
{
    if (one == NULL || one->sa_family != other->sa_family)
        return false;
    if (one->sa_family == AF_INET)
        return ((const struct sockaddr_in *)one)->sin_addr.s_addr ==
               ((const struct sockaddr_in *)other)->sin_addr.s_addr;
    return memcmp(&((const struct sockaddr_in6 *)one)->sin6_addr,
                  &((const struct sockaddr_in6 *)other)->sin6_addr, sizeof(struct in6_addr)) == 0;
}

/* Connecting a UDP socket sends nothing, but picks the source address, and with it the device. */
static struct ifreq find_device(const struct addrinfo *address, bool *loopback)
{
    struct sockaddr_storage source = {0};
    struct ifaddrs *devices = NULL;
    struct ifreq found = {0};
    const int fd = socket(address->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, address->ai_addr, address->ai_addrlen) != 0 ||
        getsockname(fd, (struct sockaddr *)&source, &(socklen_t){sizeof source}) != 0 ||
        getifaddrs(&devices) != 0)
        die("cannot find the device to capture on: %s", strerror(errno));
    for (const struct ifaddrs *device = devices; device != NULL; device = device->ifa_next) {
        if (same_host(device->ifa_addr, (struct sockaddr *)&source)) {
            (void)snprintf(found.ifr_name, sizeof found.ifr_name, "%s", device->ifa_name);
            *loopback = device->ifa_flags & IFF_LOOPBACK;
        }
    }
    if (ioctl(fd, SIOCGIFMTU, &found) != 0)
        die("cannot find the device to capture on: %s", strerror(errno));
    freeifaddrs(devices);
    close(fd);
    return found;
}

static void open_ring(const struct ifreq *device)
{
    capture.slot_bytes = TPACKET_ALIGN((size_t)device->ifr_mtu + SLOT_OVERHEAD);
    const struct tpacket_req layout = {.tp_block_size = BLOCK_BYTES,
                                       .tp_block_nr = BLOCKS,
                                       .tp_frame_size = (unsigned)capture.slot_bytes,
                                       .tp_frame_nr =
                                           (unsigned)(BLOCK_BYTES / capture.slot_bytes) * BLOCKS};
    const struct sockaddr_ll link = {.sll_family = AF_PACKET,
                                     .sll_protocol = htons(ETH_P_ALL),
                                     .sll_ifindex = (int)if_nametoindex(device->ifr_name)};
    const int fd = capture.socket = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 && errno == EPERM)
        die("capturing packets takes the NET_RAW capability, which a testbed's hosts have");
    /* A loopback device shows each packet twice, going out and coming in. */
    if (fd < 0 || setsockopt(fd, SOL_PACKET, PACKET_VERSION, &(int){TPACKET_V2}, sizeof(int)) ||
        setsockopt(fd, SOL_PACKET, PACKET_IGNORE_OUTGOING, &(int){capture.loopback}, sizeof(int)) ||
        setsockopt(fd, SOL_PACKET, PACKET_RX_RING, &layout, sizeof layout) ||
        bind(fd, (const struct sockaddr *)&link, sizeof link))
        die("cannot capture on %s: %s", device->ifr_name, strerror(errno));
    capture.ring = mmap(NULL, BLOCKS * BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (capture.ring == MAP_FAILED)
        die("cannot capture on %s: %s", device->ifr_name, strerror(errno));
}

static void open_buffer(struct buffer *buffer)
{
    buffer->stream = allocated(open_memstream(&buffer->bytes, &buffer->size));
}

static void close_buffer(struct buffer *buffer)
{
    if (ferror(buffer->stream) || fclose(buffer->stream) != 0)
        die("out of memory");
}

void start_capture(const struct target *target)
{
    const struct ifreq device = find_device(target->address, &capture.loopback);
    open_ring(&device);
    open_buffer(&capture.packets);
    open_buffer(&capture.keys);
    capture.context = target->context;
    SSL_CTX_set_keylog_callback(capture.context, log_key);
}

/* TCP and UDP both start with the two ports. */
static bool has_port(const unsigned char *packet, size_t size, int port)
{
    if (size < 1)
        return false;
    const bool ipv4 = packet[0] >> 4 == 4;
    const size_t header = ipv4 ? 4 * (size_t)(packet[0] & 0xf) : IPV6_HEADER_BYTES;
    if (size < 20 || size < header + 4 || !(ipv4 || packet[0] >> 4 == 6))
        return false;
    const int protocol = packet[ipv4 ? 9 : 6];
    const unsigned char *ports = packet + header;
    return (protocol == IPPROTO_TCP || protocol == IPPROTO_UDP) &&
           ((ports[0] << 8 | ports[1]) == port || (ports[2] << 8 | ports[3]) == port);
}

static void write_pcap(int port)
{
    /* In this host's byte order, which the magic number tells: version 2.4, and raw IP. */
    const struct {
        uint32_t magic;
        uint16_t major, minor;
        uint32_t reserved[2], longest_packet, link_type;
    } header = {0xa1b2c3d4, 2, 4, {0}, 1 << 18, 101};
    (void)fwrite(&header, sizeof header, 1, capture.packets.stream);

    const size_t per_block = BLOCK_BYTES / capture.slot_bytes;
    for (size_t i = 0; i < per_block * BLOCKS; i++) {
        const unsigned char *start =
            capture.ring + i / per_block * BLOCK_BYTES + i % per_block * capture.slot_bytes;
        const struct tpacket2_hdr *slot = (const struct tpacket2_hdr *)start;
        if (!(__atomic_load_n(&slot->tp_status, __ATOMIC_ACQUIRE) & TP_STATUS_USER))
            return;
        if (!has_port(start + slot->tp_net, slot->tp_snaplen, port))
            continue;
        const uint32_t record[] = {slot->tp_sec, slot->tp_nsec / 1000, slot->tp_snaplen,
                                   slot->tp_len};
        (void)fwrite(record, sizeof record, 1, capture.packets.stream);
        (void)fwrite(start + slot->tp_net, slot->tp_snaplen, 1, capture.packets.stream);
    }
}

void stop_capture(int port, long long linger_us)
{
    SSL_CTX_set_keylog_callback(capture.context, NULL);
    usleep((useconds_t)(linger_us < MAX_LINGER_US ? linger_us : MAX_LINGER_US));
    struct tpacket_stats counts = {0};
    getsockopt(capture.socket, SOL_PACKET, PACKET_STATISTICS, &counts, &(socklen_t){sizeof counts});
    capture.missed = counts.tp_drops;
    write_pcap(port);
    munmap(capture.ring, BLOCKS * BLOCK_BYTES);
    close(capture.socket);
    close_buffer(&capture.packets);
    close_buffer(&capture.keys);
}

void put_capture(void)
{
    put_base64("pcap", capture.packets.bytes, capture.packets.size);
    put_number("packets_missed", capture.missed);
    put_text("key_log", capture.keys.bytes);
    free(capture.packets.bytes);
    free(capture.keys.bytes);
}
