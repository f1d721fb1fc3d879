#include "script.h"

/* What QUIC adds to the first three messages: ALPN and transport parameters, less the session id.
 */
static const int QUIC_EXTRA_BYTES[] = {40, -32, 88};
/* To make a QUIC connection's state and its Initial keys, and to open or seal a full record. */
enum { QUIC_SET_UP_NS = 100000, RECORD_NS = 10000 };
/* A side that has waited for the network finds its caches cold, unlike one timed in memory. */
enum { COLD_START_NS = 200000 };

struct author {
    struct script *script;
    int64_t needs, produced, written;
};

static void add_step(struct author *author, int64_t cpu_ns)
{
    author->script->steps[author->script->count++] =
        (struct step){author->needs, cpu_ns, author->written};
}

static void flush(struct author *author)
{
    author->written = author->produced;
    add_step(author, 0);
}

static void send_message(const struct scenario *scenario, int index, struct author *sender)
{
    const struct message *message = &scenario->messages[index];
    if (scenario->quic) {
        sender->produced += message->bytes + (index < 3 ? QUIC_EXTRA_BYTES[index] : 0);
        return;
    }
    sender->produced += message->bytes;
    for (int i = 0; i < message->writes; i++) {
        sender->written += scenario->writes[message->first_write + i];
        add_step(sender, 0);
    }
}

static void receive(struct author *receiver, const struct author *sender, int64_t cpu_ns)
{
    receiver->needs = sender->produced;
    add_step(receiver, cpu_ns);
}

static void exchange_flight(const struct scenario *scenario, enum flight flight,
                            struct author authors[2])
{
    struct author *sender = &authors[flight % 2];
    struct author *receiver = &authors[1 - flight % 2];
    add_step(sender, flight == TICKET ? 0 : COLD_START_NS);
    for (int i = 0; i < scenario->count; i++) {
        const struct message *message = &scenario->messages[i];
        if (message->flight != flight)
            continue;
        add_step(sender, message->make_ns + (scenario->quic && i < 2 ? QUIC_SET_UP_NS : 0));
        send_message(scenario, i, sender);
        if (i < 2)
            sender->script->hello_end = sender->produced;
        if (flight != TICKET)
            sender->script->handshake_end = sender->produced;
        /* A client waits for no ticket. It comes across one before the reply. */
        if (flight != TICKET)
            receive(receiver, sender, message->take_ns);
    }
    flush(sender);
}

static void fetch_reply(const struct scenario *scenario, struct author *client,
                        struct author *server)
{
    const int64_t frame = scenario->quic ? 0 : SEALED_FRAME_BYTES;
    client->produced += scenario->request_bytes + frame;
    flush(client);
    receive(server, client, RECORD_NS);
    const int64_t start = server->produced;
    for (int64_t left = scenario->reply_bytes; left > 0; left -= RECORD_BYTES) {
        server->produced += least(left, RECORD_BYTES) + frame;
        flush(server);
        /* Over TCP the first byte is known only once its whole record has come. */
        if (scenario->until == LAST_BYTE || left == scenario->reply_bytes)
            receive(client, server, RECORD_NS);
    }
    if (scenario->quic && scenario->until == FIRST_BYTE)
        client->script->steps[client->script->count - 1].needs = start + 1;
}

void write_scripts(const struct scenario *scenario, struct script scripts[2])
{
    struct author authors[] = {{.script = &scripts[CLIENT]}, {.script = &scripts[SERVER]}};
    scripts[CLIENT].count = scripts[SERVER].count = 0;
    for (enum flight flight = CLIENT_HELLO; flight <= TICKET; flight++)
        exchange_flight(scenario, flight, authors);
    if (scenario->until != HANDSHAKE)
        fetch_reply(scenario, &authors[CLIENT], &authors[SERVER]);
}
