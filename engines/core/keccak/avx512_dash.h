/* cthash_queue_dash, on the even lanes: the hash has the first, and the streams the other three.
 * Through a lap, all stay in the registers. avx512.c includes this. */
#ifndef HASH_AVX512_DASH_H
#define HASH_AVX512_DASH_H

enum { STREAMS = 3, HASH_LANE = 1, STREAM_LANES = FAST_LANES - HASH_LANE };
enum { HASH_WORDS = SHAKE256_RATE / 8, STREAM_WORDS = SHAKE128_RATE / 8, DASH_SEED_WORDS = 4 };

typedef struct lap {
    _Alignas(ALIGNMENT) uint8_t outputs[STREAMS][LAP_STEPS * QUEUE_BLOCK_BYTES];
    const uint8_t *inputs[LAP_STEPS], *seed;
    uint64_t last_words[STREAMS];
} lap;

INLINE word *register_of(columns *a, size_t i)
{
    return &a->at[(i / 5 + 1) / 2][i % 5];
}

/* Which halves of that register have word i: 1 is the low one, and 2 the high. */
INLINE unsigned halves_of(size_t i)
{
    return i < 5 ? 3 : 2 - i / 5 % 2;
}

INLINE void add_word(columns *a, size_t i, unsigned lanes, uint64_t value)
{
    word *to = register_of(a, i);
    *to = _mm512_mask_xor_epi64(*to, (__mmask8)(lanes * halves_of(i)), *to, word_broadcast(value));
}

/* Words i and i + 1 of each state, for an even i. */
INLINE word two_words(columns *a, size_t i)
{
    const word first = *register_of(a, i), second = *register_of(a, i + 1);
    const bool high = halves_of(i) == 2;
    return high && halves_of(i + 1) == 1 ? interleave(interleave(first, first, true), second, false)
                                         : interleave(first, second, high);
}

/* Writes a block of each stream, and some garbage after it. */
INLINE void squeeze_streams(lap *it, size_t offset, columns *a)
{
    UNROLL
    for (size_t i = 0; i < STREAM_WORDS; i += 8) {
        word pairs[4], rows[4];
        UNROLL
        for (size_t n = 0; n < 4; n++)
            pairs[n] = two_words(a, MIN(i + 2 * n, STREAM_WORDS - 1));
        transpose_quarters(rows, pairs);
        UNROLL
        for (size_t n = 0; n < STREAMS; n++)
            _mm512_storeu_si512(it->outputs[n] + offset + 8 * i, rows[1 + n]);
    }
}

/* It clears every lane but those of `kept`. */
static NOINLINE void run_lap(word *state, unsigned kept, lap *it)
{
    columns a = load_even(state, kept);
    UNROLL
    for (size_t i = 0; i < DASH_SEED_WORDS; i++)
        add_word(&a, i, STREAM_LANES, load_le64(it->seed + 8 * i));
    UNROLL
    for (size_t n = 0; n < STREAMS; n++)
        add_word(&a, DASH_SEED_WORDS, 4U << 2 * n, it->last_words[n]);
    add_word(&a, STREAM_WORDS - 1, STREAM_LANES, KECCAK_LAST_PADDING);
    KEEP_LOOP
    for (size_t n = 0; n < LAP_STEPS; n++) {
        UNROLL_FULLY
        for (size_t i = 0; i < HASH_WORDS; i++)
            add_word(&a, i, HASH_LANE, load_le64(it->inputs[n] + 8 * i));
        permute_columns(&a);
        squeeze_streams(it, n * SHAKE128_RATE, &a);
    }
    store_even(state, &a);
}

/* Where the hash's next block is. Its last is made in `room`, and ends its absorbing. */
INLINE const uint8_t *next_of_hash(cthash_queue *queue, uint64_t *room)
{
    cthash_job *hash = queue->running[0];
    const uint8_t *block = hash->body;
    const size_t words = MIN(hash->body_words, HASH_WORDS);
    hash->body += 8 * words;
    hash->body_words -= words;
    if (words == HASH_WORDS)
        return block;
    const unsigned present = (1U << words) - 1;
    UNROLL
    for (size_t i = 0; i < HASH_WORDS - 1; i += 8)
        _mm512_storeu_si512(room + i,
                            _mm512_maskz_loadu_epi64((__mmask8)(present >> i), block + 8 * i));
    room[HASH_WORDS - 1] = KECCAK_LAST_PADDING;
    room[words] ^= hash->last;
    queue->absorbing = 0;
    return (const uint8_t *)room;
}

/* Gives the streams' lanes to waiting jobs, and returns how many. */
INLINE size_t seat_streams(cthash_queue *queue, lap *it)
{
    size_t count = 0;
    memset(it->last_words, 0, sizeof it->last_words);
    for (; count < STREAMS && queue->waiting != NULL; count++) {
        const cthash_job *job = queue->running[2 + 2 * count] = queue->waiting;
        it->seed = job->head;
        it->last_words[count] = job->last;
        queue->waiting = job->next;
    }
    return count;
}

/* A stream that wants a fourth block keeps its lane, and plain steps do the rest. */
static void dash(cthash_queue *queue, size_t laps, cthash_taker *start)
{
    cthash_job *hash = queue->running[0] = queue->waiting;
    uint64_t last_block[HASH_WORDS];
    lap it;
    it.seed = hash->body; /* for lanes that have no stream */
    queue->waiting = hash->next;
    queue->has_long_blocks = true;
    queue->busy = queue->absorbing = HASH_LANE;
    for (size_t done = 0; done < laps && queue->busy == HASH_LANE; done++) {
        const size_t count = seat_streams(queue, &it);
        KEEP_LOOP
        for (size_t n = 0; n < LAP_STEPS; n++)
            it.inputs[n] = next_of_hash(queue, last_block);
        run_lap((word *)queue->states.words, done > 0 ? HASH_LANE : 0, &it);
        KEEP_LOOP
        for (size_t n = 0; n < count; n++) {
            cthash_job *job = queue->running[2 + 2 * n];
            job->pending = start(job, it.outputs[n]);
            queue->busy |= (unsigned)job->pending << (2 + 2 * n);
        }
    }
    if (queue->absorbing == 0)
        end_digest(queue, 0);
}

#endif
