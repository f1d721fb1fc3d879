#include "capture.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output.h"
#include "ring.h"

enum { MAX_LINGER_US = 10000000, IPV6_HEADER_BYTES = 40 };

/* A process makes one at a time. */
static struct {
    SSL_CTX *context;
    struct ring ring; /* Read only afterwards, so recording hardly slows the handshake. */
    long long missed;
    FILE *packets, *keys; /* They write to these two: */
    char *pcap, *key_log;
    size_t pcap_bytes, key_log_bytes;
} capture;

static void log_key(const SSL *ssl, const char *line)
{
    (void)ssl;
    (void)fprintf(capture.keys, "%s\n", line);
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
static void open_ring(const struct addrinfo *address)
{
    struct sockaddr_storage source = {0};
    struct ifaddrs *devices = NULL;
    const int fd = socket(address->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, address->ai_addr, address->ai_addrlen) != 0 ||
        getsockname(fd, (struct sockaddr *)&source, &(socklen_t){sizeof source}) != 0 ||
        getifaddrs(&devices) != 0)
        die("cannot find the device to capture on: %s", strerror(errno));
    const struct ifaddrs *device = devices;
    while (device != NULL && !same_host(device->ifa_addr, (struct sockaddr *)&source))
        device = device->ifa_next;
    if (device == NULL)
        die("cannot find the device to capture on");
    /* A loopback device shows each packet twice, going out and coming in. */
    if (!ring_open(&capture.ring, device->ifa_name, false, !(device->ifa_flags & IFF_LOOPBACK))) {
        if (errno == EPERM)
            die("capturing packets takes the NET_RAW capability, which a testbed's hosts have");
        die("cannot capture on %s: %s", device->ifa_name, strerror(errno));
    }
    freeifaddrs(devices);
    close(fd);
}

void start_capture(const struct target *target)
{
    open_ring(target->address);
    capture.packets = allocated(open_memstream(&capture.pcap, &capture.pcap_bytes));
    capture.keys = allocated(open_memstream(&capture.key_log, &capture.key_log_bytes));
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
    (void)fwrite(&header, sizeof header, 1, capture.packets);

    const struct tpacket2_hdr *slot = NULL;
    for (size_t i = 0; i < capture.ring.slots && (slot = ring_slot(&capture.ring, i)); i++) {
        const unsigned char *packet = (const unsigned char *)slot + slot->tp_net;
        if (!has_port(packet, slot->tp_snaplen, port))
            continue;
        const uint32_t record[] = {slot->tp_sec, slot->tp_nsec / 1000, slot->tp_snaplen,
                                   slot->tp_len};
        (void)fwrite(record, sizeof record, 1, capture.packets);
        (void)fwrite(packet, slot->tp_snaplen, 1, capture.packets);
    }
}

void stop_capture(int port, long long linger_us)
{
    SSL_CTX_set_keylog_callback(capture.context, NULL);
    usleep((useconds_t)(linger_us < MAX_LINGER_US ? linger_us : MAX_LINGER_US));
    capture.missed = ring_overflow(&capture.ring);
    if (capture.missed < 0)
        die("cannot count the packets that the capture missed: %s", strerror(errno));
    write_pcap(port);
    munmap(capture.ring.memory, capture.ring.bytes);
    close(capture.ring.socket);
    if (ferror(capture.packets) || ferror(capture.keys) || fclose(capture.packets) != 0 ||
        fclose(capture.keys) != 0)
        die("out of memory");
}

void put_capture(void)
{
    put_base64("pcap", capture.pcap, capture.pcap_bytes);
    put_number("packets_missed", capture.missed);
    put_text("key_log", capture.key_log);
    free(capture.pcap);
    free(capture.key_log);
}
