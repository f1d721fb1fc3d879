#include "tcp_receiver.h"

/* Linux's default buffer is 128 KiB. It offers half at first, and this much once it has seen how
 * much memory a packet takes. */
enum { FIRST_WINDOW_BYTES = 64240, BUFFER_BYTES = 80 * 1024 };
enum { QUICK_ACKS = 16, ACK_DELAY_MS = 42 };

struct receiver new_receiver(int mss, int64_t now, int64_t rtt_ns)
{
    const int64_t window = FIRST_WINDOW_BYTES;
    return (struct receiver){.mss = mss,
                             .window_end = window,
                             .buffer = BUFFER_BYTES,
                             .offer = window,
                             .ack_due_ns = NEVER,
                             .quick_acks = QUICK_ACKS,
                             /* It is estimated from timestamps, which count milliseconds. */
                             .rtt_ns = most(1, rtt_ns / NS_PER_MS) * NS_PER_MS,
                             .period_start_ns = now,
                             .most_copied = (int64_t)10 * mss};
}

static int64_t free_space(const struct receiver *receiver)
{
    return receiver->buffer - (receiver->received - receiver->copied);
}

static int64_t room(const struct receiver *receiver)
{
    return least(receiver->offer, free_space(receiver));
}

static bool owes_acknowledgement(const struct receiver *receiver)
{
    return receiver->received - receiver->acknowledged > receiver->mss;
}

bool receiver_take(struct receiver *receiver, struct ledger *ledger, const struct packet *packet)
{
    const int segment = packet->tcp.segment;
    const bool in_order = segment == receiver->next && receiver->next == receiver->beyond;
    while (receiver->beyond <= segment)
        ledger->ends[receiver->beyond++] = 0;
    if (ledger->ends[segment] == 0)
        ledger->log[receiver->arrivals++] = segment;
    ledger->ends[segment] = packet->end;
    while (receiver->next < receiver->beyond && ledger->ends[receiver->next] != 0)
        receiver->received = ledger->ends[receiver->next++];
    const int64_t headroom = free_space(receiver) - receiver->offer;
    if (headroom > 0) {
        receiver->offer += least(headroom, (int64_t)2 * receiver->mss);
        receiver->quick_acks |= 1;
    }
    receiver->last_data_ns = packet->arrival_ns;

    if (!in_order) {
        receiver->quick_acks = QUICK_ACKS;
        receiver->interactive = false;
    }
    /* One that would offer less than the last is withheld until the program reads. */
    if ((receiver->quick_acks > 0 && !receiver->interactive) ||
        (owes_acknowledgement(receiver) &&
         room(receiver) >= receiver->window_end - receiver->acknowledged))
        return true;
    receiver->ack_due_ns =
        least(receiver->ack_due_ns, packet->arrival_ns + MILLISECONDS(ACK_DELAY_MS));
    return false;
}

/* What is still unread counts against the program. So whether the buffer grows in a given round
 * trip is a race between the program's waking and the packets of a burst. */
static void tune_buffer(struct receiver *receiver)
{
    if (receiver->last_data_ns - receiver->period_start_ns < receiver->rtt_ns)
        return;
    const int64_t unread = receiver->received - receiver->copied;
    const int64_t copied = receiver->copied - receiver->period_copied - unread;
    if (copied > receiver->most_copied) {
        const int64_t growth =
            2 * copied * (copied - receiver->most_copied) / receiver->most_copied;
        receiver->buffer = most(receiver->buffer, 2 * (copied + growth));
        receiver->most_copied = copied;
    }
    receiver->period_copied = receiver->copied;
    receiver->period_start_ns = receiver->last_data_ns;
}

bool receiver_read(struct receiver *receiver, int64_t up_to)
{
    receiver->copied = least(up_to, receiver->received);
    tune_buffer(receiver);
    /* Beyond that, the sender hears of new room only once it has doubled. */
    const int64_t offered = receiver->window_end - receiver->received;
    return owes_acknowledgement(receiver) || room(receiver) >= most(1, 2 * offered);
}

void receiver_acknowledge(struct receiver *receiver, struct packet *packet)
{
    if (packet->end != 0 && receiver->received > 0 &&
        packet->sent_ns - receiver->last_data_ns < MILLISECONDS(ACK_DELAY_MS))
        receiver->interactive = true;
    if (receiver->acknowledged < receiver->received && receiver->quick_acks > 0)
        receiver->quick_acks--;
    receiver->acknowledged = receiver->received;
    receiver->window_end = most(receiver->window_end, receiver->received + room(receiver));
    receiver->ack_due_ns = NEVER;
    packet->acknowledged = receiver->arrivals;
    packet->tcp.window_end = receiver->window_end;
}
