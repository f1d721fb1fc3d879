#include "tcp_sender.h"

#include <limits.h>

enum { LEAST_TIMEOUT_MS = 200, MOST_TIMEOUT_MS = 120000, DUPLICATE_ACKS = 3 };
/* The kernel's timers count whole ticks, and fire about this late. */
enum { TIMER_SLACK_MS = 6 };
/* As on Debian 13: the buffer has this much for each segment of the congestion window. It holds
 * bursts (GSO), each of which takes its data and some bookkeeping. They leave in pairs of segments.
 */
enum { BUFFER_PER_SEGMENT = 8704, BURST_OVERHEAD = 832, LARGEST_BURST = 65160, SENT_TOGETHER = 2 };

struct sender new_sender(struct segment *segments, int mss, int initial_window, int64_t rtt_ns,
                         int64_t window_end)
{
    return (struct sender){
        .mss = mss,
        .initial_window = initial_window,
        .segments = segments,
        .window_end = window_end,
        .buffer = BUFFER_PER_SEGMENT * most(initial_window, 10),
        .widest_offer = window_end,
        .cubic = {.window = initial_window, .threshold = INT_MAX, .least_rtt_ns = rtt_ns},
        .rtt_ns = rtt_ns,
        .rtt_variation_ns = rtt_ns / 2,
        .timer_ns = NEVER};
}

static int64_t burst_bytes(const struct sender *sender)
{
    return most(1, least(LARGEST_BURST, sender->widest_offer / 2) / sender->mss) * sender->mss;
}

static int64_t memory_used(const struct sender *sender)
{
    const int64_t unsent = sender->written - segment_start(sender, sender->next);
    const int64_t bursts = (sender->next - sender->oldest + SENT_TOGETHER - 1) / SENT_TOGETHER +
                           (unsent + burst_bytes(sender) - 1) / burst_bytes(sender);
    return sender->written - segment_start(sender, sender->oldest) + bursts * BURST_OVERHEAD;
}

/* Only a new burst needs room, so the last one overfills the buffer. */
void sender_write(struct sender *sender, int64_t end)
{
    if (sender->written == segment_start(sender, sender->next))
        sender->burst_end = sender->written;
    while (sender->written < end &&
           (sender->written < sender->burst_end || memory_used(sender) < sender->buffer)) {
        if (sender->written == sender->burst_end)
            sender->burst_end += burst_bytes(sender);
        sender->written = least(end, sender->burst_end);
    }
    sender->blocked = sender->written < end;
}

/* The buffer grows with the window, but only while it is what holds the sender back. */
bool sender_make_room(struct sender *sender)
{
    if (!sender->blocked)
        return false;
    if (sender->in_flight < sender->cubic.window)
        sender->buffer = most(sender->buffer, (int64_t)BUFFER_PER_SEGMENT * sender->cubic.window);
    sender->blocked = 3 * memory_used(sender) > 2 * sender->buffer;
    return !sender->blocked;
}

static int64_t timeout_ns(const struct sender *sender)
{
    const int64_t once =
        sender->rtt_ns + most(4 * sender->rtt_variation_ns, MILLISECONDS(LEAST_TIMEOUT_MS));
    return least(once << least(sender->timeouts, 10), MILLISECONDS(MOST_TIMEOUT_MS));
}

static void arm_timer(struct sender *sender, int64_t now)
{
    int64_t wait_ns = timeout_ns(sender);
    sender->timer = TIMEOUT;
    if (sender->phase == OPEN && !sender->probed &&
        sender->in_flight == sender->next - sender->oldest) {
        /* A lone segment's acknowledgement may be delayed. */
        const int64_t margin_ns = MILLISECONDS(sender->in_flight == 1 ? LEAST_TIMEOUT_MS : 2);
        wait_ns = least(wait_ns, 2 * sender->rtt_ns + margin_ns);
        sender->timer = TAIL_PROBE;
    }
    sender->timer_ns =
        sender->oldest < sender->next ? now + wait_ns + MILLISECONDS(TIMER_SLACK_MS) : NEVER;
}

static void note_usage(struct sender *sender, bool full)
{
    if (sender->oldest >= sender->usage_end || full ||
        (!sender->window_was_full && sender->in_flight > sender->most_in_flight)) {
        sender->window_was_full = full;
        sender->most_in_flight = sender->in_flight;
        sender->usage_end = sender->next;
    }
}

/* The window halves for each timeout's length of silence. */
static void restart_after_idle(struct sender *sender, int64_t now)
{
    const int floor = (int)least(sender->initial_window, sender->cubic.window);
    const int64_t halvings = least((now - sender->last_sent_ns) / timeout_ns(sender), 30);
    sender->cubic.window = (int)most(floor, sender->cubic.window >> halvings);
}

static int send_new(struct sender *sender, int64_t now)
{
    const int64_t start = segment_start(sender, sender->next);
    const int64_t end = least(sender->written, start + sender->mss);
    if (end == start || end > sender->window_end)
        return -1;
    if (sender->oldest == sender->next)
        restart_after_idle(sender, now);
    sender->segments[sender->next++] = (struct segment){.end = end, .sent_ns = now};
    sender->in_flight++;
    sender->last_sent_ns = now;
    note_usage(sender, sender->in_flight >= sender->cubic.window);
    if (sender->timer_ns == NEVER || sender->timer == TAIL_PROBE)
        arm_timer(sender, now);
    return sender->next - 1;
}

static int send_again(struct sender *sender, int64_t now, int index)
{
    struct segment *segment = &sender->segments[index];
    if (segment->state == LOST) {
        sender->lost--;
        sender->in_flight++;
    }
    *segment = (struct segment){.end = segment->end, .sent_ns = now, .repeated = true};
    if (index == sender->oldest)
        arm_timer(sender, now);
    return index;
}

int sender_next(struct sender *sender, int64_t now)
{
    if (sender->probe_due) {
        sender->probe_due = false;
        const int fresh = send_new(sender, now);
        return fresh >= 0 ? fresh : send_again(sender, now, sender->next - 1);
    }
    if (sender->in_flight >= sender->cubic.window)
        return -1;
    int index = sender->oldest;
    while (sender->lost > 0 && sender->segments[index].state != LOST)
        index++;
    index = sender->lost > 0 ? send_again(sender, now, index) : send_new(sender, now);
    sender->sent_since += index >= 0;
    return index;
}

static void mark_lost(struct sender *sender, struct segment *segment)
{
    segment->state = LOST;
    sender->in_flight--;
    sender->lost++;
}

static void enter(struct sender *sender, int phase)
{
    if (sender->phase == OPEN)
        cubic_back_off(&sender->cubic);
    sender->phase = phase;
    sender->recovery_end = sender->next;
    sender->window_before = sender->cubic.window;
    sender->delivered_since = sender->sent_since = 0;
}

/* RACK: a segment is lost once a later one has been delivered, and some time for reordering is up.
 * Returns whether it found one. */
static bool find_losses(struct sender *sender, int64_t now)
{
    const int out_of_order = sender->next - sender->oldest - sender->in_flight - sender->lost;
    if (out_of_order == 0 && sender->phase == OPEN)
        return false;
    const bool sure = sender->phase != OPEN || out_of_order >= DUPLICATE_ACKS;
    const int64_t patience_ns = sender->newest_rtt_ns + (sure ? 0 : sender->cubic.least_rtt_ns / 4);
    const int before = sender->lost;
    for (int i = sender->oldest; i < sender->next; i++) {
        struct segment *segment = &sender->segments[i];
        const bool overtaken =
            segment->sent_ns < sender->newest_delivered_ns ||
            (segment->sent_ns == sender->newest_delivered_ns && i < sender->newest_delivered);
        if (segment->state != IN_FLIGHT || !overtaken)
            continue;
        if (segment->sent_ns + patience_ns <= now) {
            mark_lost(sender, segment);
        } else {
            sender->timer = REORDERING;
            sender->timer_ns = segment->sent_ns + patience_ns + MILLISECONDS(TIMER_SLACK_MS);
        }
    }
    if (sender->lost > before && sender->phase == OPEN)
        enter(sender, RECOVERY);
    return sender->lost > before;
}

/* PRR brings the window down to the threshold in step with the deliveries. */
static void reduce_window(struct sender *sender, int delivered, bool progress)
{
    const int threshold = sender->cubic.threshold;
    sender->delivered_since += delivered;
    int64_t allowed = ((int64_t)threshold * sender->delivered_since + sender->window_before - 1) /
                          sender->window_before -
                      sender->sent_since;
    if (sender->in_flight <= threshold)
        allowed = least(most(sender->delivered_since - sender->sent_since, delivered) + progress,
                        threshold - sender->in_flight);
    sender->cubic.window = sender->in_flight + (int)most(allowed, sender->sent_since == 0);
}

static void deliver(struct sender *sender, int index, int64_t now)
{
    struct segment *segment = &sender->segments[index];
    *(segment->state == LOST ? &sender->lost : &sender->in_flight) -= 1;
    segment->state = DELIVERED;
    /* An answer that comes too soon is to an earlier copy. */
    if (segment->sent_ns >= sender->newest_delivered_ns &&
        !(segment->repeated && now - segment->sent_ns < sender->cubic.least_rtt_ns)) {
        sender->newest_delivered_ns = segment->sent_ns;
        sender->newest_delivered = index;
        sender->newest_rtt_ns = now - segment->sent_ns;
    }
}

static void sample_rtt(struct sender *sender, int64_t now)
{
    const int64_t error = sender->newest_rtt_ns - sender->rtt_ns;
    sender->rtt_ns += error / 8;
    /* Linux lets the variation fall only once in a round trip. */
    const int64_t change = (most(error, -error) - sender->rtt_variation_ns) / 4;
    sender->rtt_variation_ns += change > 0 ? change : change / (sender->in_flight + 1);
    cubic_watch(&sender->cubic, now, sender->newest_rtt_ns, sender->oldest, sender->next);
}

void sender_hear(struct sender *sender, const struct ledger *ledger, const struct packet *packet)
{
    const int64_t now = packet->arrival_ns;
    const int delivered = (int)packet->acknowledged - sender->arrivals_seen;
    const int oldest_before = sender->oldest;
    sender->window_end = packet->tcp.window_end;
    sender->widest_offer =
        most(sender->widest_offer, sender->window_end - segment_start(sender, sender->oldest));
    if (delivered == 0)
        return;
    while (sender->arrivals_seen < packet->acknowledged)
        deliver(sender, ledger->log[sender->arrivals_seen++], now);
    while (sender->oldest < sender->next && sender->segments[sender->oldest].state == DELIVERED)
        sender->oldest++;
    sample_rtt(sender, now);
    const bool advanced = sender->oldest > oldest_before;
    if (sender->phase != OPEN && sender->oldest >= sender->recovery_end) {
        if (sender->phase == RECOVERY)
            sender->cubic.window = sender->cubic.threshold;
        sender->phase = OPEN;
    }
    if (advanced) {
        sender->timeouts = 0;
        sender->probed = false;
        arm_timer(sender, now);
    }
    const bool new_loss = find_losses(sender, now);
    struct cubic *cubic = &sender->cubic;
    const bool in_use = sender->window_was_full || (cubic->window < cubic->threshold &&
                                                    cubic->window < 2 * sender->most_in_flight);
    if (sender->phase == RECOVERY)
        reduce_window(sender, delivered, advanced && !new_loss);
    else if (advanced && in_use)
        cubic_grow(cubic, now, delivered);
}

void sender_expire(struct sender *sender)
{
    const int64_t now = sender->timer_ns;
    const int expired = sender->timer;
    if (expired == TAIL_PROBE)
        sender->probe_due = sender->probed = true;
    if (expired == TIMEOUT) {
        enter(sender, TIMED_OUT);
        for (int i = sender->oldest; i < sender->next; i++)
            if (sender->segments[i].state == IN_FLIGHT)
                mark_lost(sender, &sender->segments[i]);
        sender->cubic.window = 1;
        sender->timeouts++;
    }
    arm_timer(sender, now);
    if (expired == REORDERING && find_losses(sender, now) && sender->phase == RECOVERY)
        reduce_window(sender, 1, false);
}
