/* Long inputs of several sponges, absorbed side by side. */
#include "hash/sponge.h"

static void absorb_alone(cthash_feed *feed, size_t length)
{
    cthash_absorb(feed->sponge, feed->input, length);
    feed->input += length;
    feed->length -= length;
}

bool cthash_feed_block(cthash_feed *feed)
{
    const size_t room = feed->sponge->rate - feed->sponge->position;
    if (feed->length > 0)
        absorb_alone(feed, feed->length < room + 8 ? feed->length : room);
    return feed->length > 0;
}

/* Runs the feeds, which are all at the end of a block, for as long as the shortest lasts. */
static void absorb_in_step(cthash_feed *const feeds[], size_t count)
{
    const keccak_lanes *lanes = keccak_lanes_for(feeds[0]->sponge->keccak, count);
    const size_t width = lanes->lanes;
    const size_t rate = feeds[0]->sponge->rate;
    const uint8_t *inputs[MAX_LANES];
    keccak_states states;
    size_t words = SIZE_MAX;

    for (size_t lane = 0; lane < width; lane++) {
        /* Spare lanes repeat the last feed. */
        const cthash_feed *feed = feeds[MIN(lane, count - 1)];
        inputs[lane] = feed->input;
        words = MIN(words, feed->length / 8);
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            states.words[i * width + lane] = feed->sponge->state[i];
    }
    lanes->absorb(&states, rate / 8, inputs, words);
    for (size_t lane = 0; lane < count; lane++) {
        cthash_feed *feed = feeds[lane];
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            feed->sponge->state[i] = states.words[i * width + lane];
        feed->sponge->position = (8 * words - 1) % rate + 1;
        feed->input += 8 * words;
        feed->length -= 8 * words;
    }
}

void cthash_absorb_many(cthash_feed *feeds, size_t count)
{
    for (;;) {
        cthash_feed *running[MAX_LANES];
        size_t used = 0;
        for (size_t i = 0; i < count && used < feeds->sponge->keccak->wide->lanes; i++) {
            if (cthash_feed_block(&feeds[i]))
                running[used++] = &feeds[i];
        }
        if (used == 0)
            return;
        if (used == 1)
            absorb_alone(running[0], running[0]->length);
        else
            absorb_in_step(running, used);
    }
}
