#include "path.h"

#include <err.h>
#include <stdlib.h>

enum { ETHERNET_HEADER_BYTES = 14 };
/* What a host adds, as captures show it: between the packets of a burst, to each packet's way, and
 * on average before a sleeping process runs. */
enum { PACKET_GAP_NS = 5000, TRANSIT_NS = 100000, WAKE_NS = 50000 };

void path_open(struct path *path, const struct scenario *scenario, uint64_t seed)
{
    path->link = scenario->link;
    path->link.random = seed;
    path->host_free_ns = path->first = path->last = 0;
}

int64_t path_cross(struct path *path, int64_t now, int ip_bytes, bool may_be_lost)
{
    if (may_be_lost && path->link.loss > 0 && impairment_drops(&path->link))
        return NEVER;
    path->host_free_ns = most(now, path->host_free_ns) + PACKET_GAP_NS;
    now = path->host_free_ns + TRANSIT_NS;
    return impairment_departure(&path->link, now, (size_t)ip_bytes + ETHERNET_HEADER_BYTES);
}

void path_send(struct path *path, struct packet packet, int ip_bytes, bool may_be_lost)
{
    packet.arrival_ns = path_cross(path, packet.sent_ns, ip_bytes, may_be_lost);
    if (packet.arrival_ns == NEVER)
        return;
    if (path->last - path->first == MAX_PACKETS)
        errx(EXIT_FAILURE, "too many packets are on their way");
    path->packets[path->last++ % MAX_PACKETS] = packet;
}

/* Uniform, up to twice the mean. */
int64_t path_wake_ns(struct path *path)
{
    path->link.random += 0x9e3779b97f4a7c15;
    const uint64_t mixed = (path->link.random ^ (path->link.random >> 31)) * 0xbf58476d1ce4e5b9;
    return (int64_t)((mixed >> 32) % (2 * (uint64_t)WAKE_NS));
}
