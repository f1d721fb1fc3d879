/* TLS over TCP: two sockets, the two programs on them, and the order of their events. */
#include "script.h"
#include "tcp_sender.h"

enum { HEADER_BYTES = 52, SYN_BYTES = 60 }; /* IPv4, and TCP with timestamps. */
/* A lost SYN is sent again after a second, five times, and then at doubling intervals. */
enum { EVEN_SYN_TIMEOUTS = 5, SYN_ATTEMPTS = 11, GIVE_UP_MS = 900000 };

struct end {
    struct sender sender;
    struct receiver receiver;
    struct ledger ledger;
    struct segment segments[MAX_PACKETS];
    struct path out;
    const struct script *script;
    int step;
    int64_t record_end;
    bool computed;   /* The step's CPU time has been spent, or is being. */
    int64_t wake_ns; /* When the program goes on, or NEVER while it waits for data. */
};

static void send_packet(struct end *end, int64_t now, int segment, bool may_be_lost)
{
    struct packet packet = {.sent_ns = now, .tcp.segment = segment};
    int bytes = HEADER_BYTES;
    if (segment >= 0) {
        packet.end = end->segments[segment].end;
        bytes += (int)(packet.end - segment_start(&end->sender, segment));
    }
    receiver_acknowledge(&end->receiver, &packet);
    path_send(&end->out, packet, bytes, may_be_lost);
}

/* Returns whether anything left. */
static bool send_data(struct end *end, int64_t now)
{
    int sent = 0;
    for (int segment; (segment = sender_next(&end->sender, now)) >= 0; sent++)
        send_packet(end, now, segment, true);
    return sent > 0;
}

/* libssl reads a record's header, and then its body. Returns whether all that it needs has come. */
static bool read_records(struct end *end, int64_t now, int64_t needs)
{
    struct receiver *receiver = &end->receiver;
    while (receiver->copied < least(needs, receiver->received)) {
        int64_t up_to = end->record_end;
        if (receiver->copied == end->record_end) {
            end->record_end = least(needs, up_to + RECORD_BYTES + SEALED_FRAME_BYTES);
            up_to = least(needs, up_to + RECORD_HEADER_BYTES);
        }
        /* No window update is lost, which spares the model a timer to probe a closed window. */
        if (receiver_read(receiver, up_to))
            send_packet(end, now, -1, false);
    }
    return receiver->copied >= needs;
}

static void run_program(struct end *end)
{
    const int64_t now = end->wake_ns;
    for (end->wake_ns = NEVER; end->step < end->script->count; end->step++) {
        const struct step *step = &end->script->steps[end->step];
        if (!read_records(end, now, step->needs))
            return;
        if (!end->computed && step->cpu_ns > 0) {
            end->computed = true;
            end->wake_ns = now + step->cpu_ns;
            return;
        }
        sender_write(&end->sender, step->written);
        send_data(end, now);
        if (end->sender.blocked)
            return;
        end->computed = false;
    }
}

static void take_packet(struct end *end, struct end *peer)
{
    const struct packet packet = path_receive(&peer->out);
    const int64_t now = packet.arrival_ns;
    sender_hear(&end->sender, &peer->ledger, &packet);
    const bool answer = packet.end != 0 && receiver_take(&end->receiver, &end->ledger, &packet);
    if (!send_data(end, now) && answer)
        send_packet(end, now, -1, true);
    const bool readable = !end->sender.blocked && end->receiver.received > end->receiver.copied;
    if ((sender_make_room(&end->sender) || readable) && end->wake_ns == NEVER)
        end->wake_ns = now + path_wake_ns(&peer->out);
}

static int64_t next_event(const struct end *end, const struct end *peer)
{
    return least(least(path_next_arrival(&peer->out), end->wake_ns),
                 least(end->sender.timer_ns, end->receiver.ack_due_ns));
}

static void serve_event(struct end *end, struct end *peer, int64_t now)
{
    if (now == end->wake_ns) {
        run_program(end);
    } else if (now == path_next_arrival(&peer->out)) {
        take_packet(end, peer);
    } else if (now == end->receiver.ack_due_ns) {
        end->receiver.interactive = false;
        send_packet(end, now, -1, true);
    } else {
        sender_expire(&end->sender);
        send_data(end, now);
    }
}

/* Returns when the client is connected, or NEVER. */
static int64_t connect_ends(struct end *client, struct end *server, int64_t *rtt_ns)
{
    int64_t now = 0;
    bool heard = false;
    for (int attempt = 0; attempt < SYN_ATTEMPTS; attempt++) {
        const int64_t syn = path_cross(&client->out, now, SYN_BYTES, true);
        /* A server that has heard one SYN also repeats its answer by itself. */
        const int64_t due = heard ? least(syn, now + (int64_t)client->out.link.delay_ns) : syn;
        heard = due != NEVER;
        const int64_t answer = heard ? path_cross(&server->out, due, SYN_BYTES, true) : NEVER;
        if (answer != NEVER) {
            *rtt_ns = answer - now;
            return answer;
        }
        now += MILLISECONDS(1020) << most(0, attempt + 1 - EVEN_SYN_TIMEOUTS);
    }
    return NEVER;
}

struct outcome simulate_tcp(const struct scenario *scenario, uint64_t seed)
{
    static struct script scripts[2];
    static struct end ends[2];
    struct end *client = &ends[CLIENT];
    struct end *server = &ends[SERVER];
    write_scripts(scenario, scripts);
    path_open(&client->out, scenario, seed);
    path_open(&server->out, scenario, ~seed);
    int64_t rtt_ns = 0;
    int64_t now = connect_ends(client, server, &rtt_ns);
    if (now == NEVER)
        return (struct outcome){.time_ns = NEVER};
    const int mss = scenario->mtu - HEADER_BYTES;
    for (int role = CLIENT; role <= SERVER; role++) {
        struct end *end = &ends[role];
        end->receiver = new_receiver(mss, now, rtt_ns);
        end->sender = new_sender(end->segments, mss, scenario->initial_window, rtt_ns,
                                 end->receiver.window_end);
        end->script = &scripts[role];
        end->step = 0;
        end->record_end = 0;
        end->computed = false;
    }
    send_packet(client, now, -1, true);
    client->wake_ns = now + path_wake_ns(&server->out);
    server->wake_ns = NEVER;

    while (client->step < client->script->count && now != NEVER) {
        const int64_t client_due = next_event(client, server);
        now = least(client_due, next_event(server, client));
        if (now > MILLISECONDS(GIVE_UP_MS))
            now = NEVER;
        else if (now == client_due)
            serve_event(client, server, now);
        else
            serve_event(server, client, now);
    }
    return (struct outcome){.time_ns = now, .bytes_received = client->receiver.copied};
}
