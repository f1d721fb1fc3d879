/* TLS over QUIC (RFC 9000 and 9002) on a link without loss, as the probe drives ngtcp2: each side
 * reads some datagrams, computes what they allow, and only then sends. */
#include "path.h"
#include "script.h"

enum { DATAGRAM_BYTES = 1200, UDP_HEADER_BYTES = 28, DATAGRAMS_PER_ANSWER = 16 };
/* The header and tag of a packet; and those of a frame, which is also about an ACK frame's size. */
enum { LONG_PACKET_BYTES = 43, SHORT_PACKET_BYTES = 26, FRAME_BYTES = 7 };
/* The packet with a spare connection id that follows each side's Finished. */
enum { SPARE_ID_BYTES = 54, RETRY_BYTES = 127, TOKEN_BYTES = 88 };
/* ngtcp2 cuts a ClientHello into many frames, so a datagram holds only about this much of it. */
enum { HELLO_BYTES_PER_DATAGRAM = 1080 };
enum { INITIAL_WINDOW = 10 * DATAGRAM_BYTES, AMPLIFICATION = 3, MAX_ACK_DELAY_MS = 25 };
enum { LEAST_BURST = 10 * DATAGRAM_BYTES, MOST_BURST = 65536, DATAGRAM_NS = 4000 };

struct end {
    const struct scenario *scenario;
    struct path *out;
    const struct script *script, *peer_script;
    enum role role;
    int step;
    int64_t now;                     /* It is busy until then. */
    int64_t written, sent, received; /* Offsets in the streams. */
    int64_t bytes_sent, bytes_received;
    bool
        proven; /* The server: it may exceed the amplification limit. The client: it has said so. */
    /* Bytes of the datagrams that ask for an acknowledgement. */
    int64_t asked, answered, heard, window;
    int unanswered;
    bool owes_initial, owes_handshake, probe_due;
    int64_t ack_due_ns, echo_ns, echo_read_ns;
    int64_t rtt_ns; /* Smoothed. 0 before the first sample. */
    int64_t paced_until_ns, pacing_credit_ns, probe_ns, probe_wait_ns;
};

static void run_program(struct end *end)
{
    for (; end->step < end->script->count; end->step++) {
        const struct step *step = &end->script->steps[end->step];
        if (end->received < step->needs)
            return;
        end->now += step->cpu_ns;
        end->written = step->written;
    }
}

static void hear_acknowledgement(struct end *end, const struct packet *packet)
{
    if (packet->acknowledged <= end->answered)
        return;
    const int64_t sample = end->now - packet->quic.echo_ns;
    end->rtt_ns = end->rtt_ns == 0 ? sample : end->rtt_ns + (sample - end->rtt_ns) / 8;
    end->window += packet->acknowledged - end->answered;
    end->answered = packet->acknowledged;
    /* Until its address is proven, the client must keep a blocked server going. */
    if (end->role == CLIENT && !end->proven) {
        end->probe_wait_ns = 3 * end->rtt_ns;
        end->probe_ns = end->now + end->probe_wait_ns;
    }
}

static void take_datagram(struct end *end, const struct packet *packet)
{
    end->now += DATAGRAM_NS;
    end->bytes_received += packet->quic.bytes;
    end->proven |= end->role == SERVER && packet->quic.proves_address;
    hear_acknowledgement(end, packet);
    if (packet->end == 0 && !packet->quic.probe)
        return;
    end->heard += packet->quic.bytes;
    end->received = most(end->received, packet->end);
    end->owes_initial |= packet->quic.initial;
    end->owes_handshake |= packet->quic.handshake;
    end->echo_ns = packet->sent_ns;
    end->echo_read_ns = end->now;
    const bool at_once = ++end->unanswered > 1 || end->owes_initial || end->owes_handshake;
    const int64_t delay_ns = least(end->rtt_ns / 8, MILLISECONDS(MAX_ACK_DELAY_MS));
    end->ack_due_ns = end->now + (at_once ? 0 : delay_ns);
    run_program(end);
}

/* Adds a packet with the stream up to `limit`, as far as it fits. Returns whether any did. */
static bool pack(struct end *end, struct packet *packet, int room, int overhead, int64_t limit)
{
    const int64_t data =
        least(least(limit, end->written) - end->sent, room - packet->quic.bytes - overhead);
    if (data <= 0)
        return false;
    packet->quic.bytes += overhead + (int)data;
    packet->end = end->sent += data;
    return true;
}

static void pack_data(struct end *end, struct packet *packet, int room)
{
    const struct script *script = end->script;
    const int overhead = LONG_PACKET_BYTES + FRAME_BYTES;
    const int hello_overhead = end->role == SERVER ? overhead
                                                   : DATAGRAM_BYTES - HELLO_BYTES_PER_DATAGRAM +
                                                         end->scenario->retry * TOKEN_BYTES;
    packet->quic.initial = pack(end, packet, room, hello_overhead, script->hello_end);
    if (end->sent >= script->hello_end)
        packet->quic.handshake = pack(end, packet, room, overhead, script->handshake_end);
    if (packet->quic.handshake && end->sent == script->handshake_end)
        packet->quic.bytes = (int)least(room, packet->quic.bytes + SPARE_ID_BYTES);
    /* The request is made only after the Finished has left. */
    if (end->sent >= script->handshake_end && !packet->quic.handshake)
        pack(end, packet, room, SHORT_PACKET_BYTES + FRAME_BYTES + 1, NEVER);
}

/* Returns the size of the datagram, or 0 if there is none to send. */
static int send_datagram(struct end *end, bool may_send_data)
{
    const bool limited = end->role == SERVER && !end->proven;
    const int room = (int)least(
        DATAGRAM_BYTES, limited ? AMPLIFICATION * end->bytes_received - end->bytes_sent : NEVER);
    struct packet packet = {.sent_ns = end->now, .quic.probe = end->probe_due};
    if (may_send_data && end->asked - end->answered < end->window)
        pack_data(end, &packet, room);
    if (packet.end == 0) {
        const bool long_header = end->owes_initial || end->owes_handshake;
        packet.quic.bytes = FRAME_BYTES + (long_header ? LONG_PACKET_BYTES : SHORT_PACKET_BYTES);
        if ((end->ack_due_ns > end->now && !end->probe_due) || packet.quic.bytes > room)
            return 0;
    }
    packet.quic.initial |= end->probe_due;
    if (packet.quic.initial || (end->role == CLIENT && end->owes_initial))
        packet.quic.bytes = room;
    if (end->role == CLIENT) {
        end->proven = packet.quic.proves_address = end->received > end->peer_script->hello_end;
        end->probe_ns = end->proven ? NEVER : end->probe_ns;
    }
    packet.acknowledged = end->heard;
    const bool declares_delay = !end->owes_initial && !end->owes_handshake;
    packet.quic.echo_ns = end->echo_ns + (declares_delay ? end->now - end->echo_read_ns : 0);
    end->asked += packet.end != 0 || packet.quic.probe ? packet.quic.bytes : 0;
    end->bytes_sent += packet.quic.bytes;
    end->unanswered = 0;
    end->owes_initial = end->owes_handshake = end->probe_due = false;
    end->ack_due_ns = NEVER;
    path_send(end->out, packet, UDP_HEADER_BYTES + packet.quic.bytes, false);
    return packet.quic.bytes;
}

/* The server sends a window in 80% of a round trip, in bursts. It is allowed a millisecond's slack,
 * and makes up for lateness by halving later waits. */
static void send_paced(struct end *end)
{
    if (end->paced_until_ns != NEVER) {
        if (end->paced_until_ns > end->now + MILLISECONDS(1)) {
            send_datagram(end, false);
            return;
        }
        end->pacing_credit_ns += most(0, end->now - end->paced_until_ns);
        end->paced_until_ns = NEVER;
    }
    const int64_t period_ns = (end->rtt_ns > 0 ? end->rtt_ns : MILLISECONDS(1)) * 4 / 5;
    const int64_t quantum =
        most(LEAST_BURST, least(MOST_BURST, end->window * MILLISECONDS(1) / period_ns));
    int64_t burst = 0;
    for (int bytes = 1; bytes > 0 && burst < quantum; burst += bytes)
        bytes = send_datagram(end, true);
    if (burst == 0)
        return;
    const int64_t wait_ns = burst * period_ns / end->window;
    const int64_t made_up_ns = least(wait_ns / 2, end->pacing_credit_ns);
    end->pacing_credit_ns -= made_up_ns;
    end->paced_until_ns = end->now + wait_ns - made_up_ns;
}

static int64_t next_turn(const struct end *end, const struct end *peer)
{
    const bool blocked =
        end->role == SERVER && !end->proven &&
        AMPLIFICATION * end->bytes_received - end->bytes_sent < LONG_PACKET_BYTES + FRAME_BYTES;
    const int64_t timer_ns =
        least(blocked ? NEVER : end->ack_due_ns, least(end->paced_until_ns, end->probe_ns));
    return most(end->now, least(path_next_arrival(peer->out), timer_ns));
}

static void take_turn(struct end *end, struct end *peer, int64_t due)
{
    /* The server mostly answers the first datagram of a hello before the second is there. */
    const bool first = end->role == SERVER && end->bytes_received == 0;
    end->now = due + (due > end->now ? path_wake_ns(peer->out) : 0);
    for (int i = 0; i < (first ? 1 : DATAGRAMS_PER_ANSWER); i++) {
        if (path_next_arrival(peer->out) > end->now)
            break;
        const struct packet packet = path_receive(peer->out);
        take_datagram(end, &packet);
    }
    if (end->role == SERVER) {
        send_paced(end);
        return;
    }
    if (end->probe_ns <= end->now) {
        end->probe_due = true;
        end->probe_wait_ns *= 2;
        end->probe_ns = end->now + end->probe_wait_ns;
    }
    while (send_datagram(end, true) > 0)
        continue;
}

/* The server answers each datagram of the first hello with a Retry, and keeps no state. */
static void be_sent_back(struct end *client, struct end *server)
{
    int64_t back_ns = NEVER;
    for (int64_t left = client->script->hello_end; left > 0; left -= HELLO_BYTES_PER_DATAGRAM) {
        int64_t now =
            path_cross(client->out, client->now, UDP_HEADER_BYTES + DATAGRAM_BYTES, false);
        now += path_wake_ns(client->out);
        back_ns =
            least(back_ns, path_cross(server->out, now, UDP_HEADER_BYTES + RETRY_BYTES, false));
        client->bytes_received += RETRY_BYTES;
    }
    client->now = back_ns + path_wake_ns(server->out);
    server->proven = true;
}

struct outcome simulate_quic(const struct scenario *scenario, uint64_t seed)
{
    static struct script scripts[2];
    static struct path paths[2];
    struct end ends[2];
    struct end *client = &ends[CLIENT];
    struct end *server = &ends[SERVER];
    write_scripts(scenario, scripts);
    for (enum role role = CLIENT; role <= SERVER; role++) {
        path_open(&paths[role], scenario, role == CLIENT ? seed : ~seed);
        ends[role] = (struct end){.scenario = scenario,
                                  .role = role,
                                  .out = &paths[role],
                                  .script = &scripts[role],
                                  .peer_script = &scripts[1 - role],
                                  .window = INITIAL_WINDOW,
                                  .ack_due_ns = NEVER,
                                  .paced_until_ns = NEVER,
                                  .probe_ns = NEVER};
    }
    run_program(client);
    if (scenario->retry)
        be_sent_back(client, server);
    take_turn(client, server, client->now);
    const int64_t hello_bytes = client->bytes_sent;
    while (client->step < client->script->count) {
        const int64_t client_due = next_turn(client, server);
        const int64_t server_due = next_turn(server, client);
        if (least(client_due, server_due) == NEVER)
            return (struct outcome){.time_ns = NEVER};
        if (client_due <= server_due)
            take_turn(client, server, client_due);
        else
            take_turn(server, client, server_due);
    }
    return (struct outcome){client->now, client->bytes_received, hello_bytes};
}
