/* LM-OTS keys and LMS leaves in lanes: RFC 8554, sections 4.3 and 5.3, and Appendix A. */
#include "lms.h"
#include "chains.h"
#include "kernels.h"

/* Every message starts with I || u32 || u16. That of a chain has one byte more. */
enum { NUMBER_WORD = LMS_NAME_BYTES / 4, TAG_WORD, TAGGED_BYTES = 22, CHAIN_HEADER_BYTES = 23 };

typedef struct workspace {
    walker walker;
    lane_message step;
    lanes32 padding; /* what follows the value in its last word of `step` */
    sha256_chain sha256;
} workspace;

/* A message whose values, after their 22-byte header, lie two bytes off the words. */
typedef struct tagged_stream {
    lane_hasher hasher;
    lanes32 words[2 * MAX_BLOCK_WORDS]; /* word `filled` holds two bytes */
    size_t filled;
    size_t length;
} tagged_stream;

static void open_workspace(workspace *s, const tree *t, lanes32 q, size_t used)
{
    const lane_hasher *h = &s->walker.hasher;
    walker_open(&s->walker, t, q, used);
    message_open(h, &s->step, CHAIN_HEADER_BYTES + t->n);
    broadcast_bytes(s->step.words, t->name, NUMBER_WORD);
    s->step.words[NUMBER_WORD] = q;
    s->padding = s->step.words[TAG_WORD + h->value_words];
    s->sha256 = (sha256_chain){.header_bytes = CHAIN_HEADER_BYTES,
                               .value_bytes = t->n,
                               .message_bytes = CHAIN_HEADER_BYTES + t->n};
    memcpy(s->sha256.start, cthash_sha256_initial, sizeof s->sha256.start);
}

static void hash_steps(workspace *s, lanes32 position, unsigned steps)
{
    walker *w = &s->walker;
    lane_hasher *h = &w->hasher;
    lanes32 *words = s->step.words;
    lanes32 tag = w->chain << 16 | position << 8;
    if (h->tree->hash == STATEFUL_SHA256) {
        words[TAG_WORD] = tag;
        h->tree->backend->sha256_chain(w->value, words, &s->sha256, steps, h->used);
        return;
    }
    for (const size_t count = h->value_words; steps > 0; steps--, tag += 1 << 8) {
        lanes32 carry = tag;
        for (size_t i = 0; i < count; i++) {
            words[TAG_WORD + i] = carry | w->value[i] >> 24;
            carry = w->value[i] << 8;
        }
        words[TAG_WORD + count] = carry | s->padding;
        message_hash(h, &s->step, w->value);
    }
}

static void start(walker *w)
{
    broadcast_bytes(w->value, w->hasher.tree->secret, w->hasher.value_words);
    hash_steps((workspace *)w, broadcast32(LMS_SECRET_STEP), 1);
}

static void advance(walker *w, unsigned steps)
{
    hash_steps((workspace *)w, w->position, steps);
    w->position += steps;
}

static const chain_rules rules = {start, advance};

static void stream_begin(tagged_stream *s, lanes32 number, uint32_t tag)
{
    midstate initial;
    initial_state(&s->hasher, &initial);
    lanes_begin(&s->hasher, &initial);
    broadcast_bytes(s->words, s->hasher.tree->name, NUMBER_WORD);
    s->words[NUMBER_WORD] = number;
    s->words[TAG_WORD] = broadcast32(tag << 16);
    s->filled = TAG_WORD;
    s->length = TAGGED_BYTES;
}

static void stream_add(tagged_stream *s, const lanes32 *value)
{
    lane_hasher *h = &s->hasher;
    lanes32 carry = s->words[s->filled];
    size_t filled = s->filled;
    for (size_t i = 0; i < h->value_words; i++) {
        s->words[filled++] = carry | value[i] >> 16;
        carry = value[i] << 16;
        if (filled == h->block_words) {
            lanes_finish(h, s->words, 1, NULL);
            filled = 0;
        }
    }
    s->words[filled] = carry;
    s->filled = filled;
    s->length += 4 * h->value_words;
}

static void stream_end(tagged_stream *s, lanes32 *digest)
{
    const size_t blocks = lanes_pad(&s->hasher, s->words, 4 * s->filled + 2, s->length);
    lanes_finish(&s->hasher, s->words, blocks, digest);
}

static void leaves(const tree *t, uint8_t *nodes, uint32_t first, size_t count)
{
    workspace s;
    tagged_stream stream;
    walker *w = &s.walker;
    open_workspace(&s, t, lane_numbers32() + first, count);
    lanes_open(&stream.hasher, t, count);

    stream_begin(&stream, w->q, LMS_D_PBLC);
    for (unsigned chain = 0; chain < t->chains; chain++) {
        walk_whole_chain(w, rules, chain);
        stream_add(&stream, w->value);
    }
    stream_end(&stream, w->value);

    stream_begin(&stream, w->q + ((uint32_t)1 << t->height), LMS_D_LEAF);
    stream_add(&stream, w->value);
    stream_end(&stream, w->value);
    for (size_t lane = 0; lane < count; lane++)
        store_lane(nodes + lane * t->n, w->value, lane, t->n / 4);
}

static void chains(const tree *t, uint8_t *values, uint32_t q, const uint8_t *digest,
                   const uint8_t *signature)
{
    workspace s;
    open_workspace(&s, t, broadcast32(q), LANES32);
    walk_chains(&s.walker, rules, values, digest, signature);
}

const kernels FOR_THIS_WIDTH(stateful_lms) = {LANES32, leaves, chains, NULL};
