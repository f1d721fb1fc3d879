#include "mlkem.h"

enum { ETA2 = 2, ENCODED_BYTES = PACKED_BYTES(12) };
enum { MAX_NOISES = 2 * KEM_MAX_K + 1, MAX_NOISE_BYTES = 64 * 3 };

typedef struct work { /* NOLINT(*Padding): the order says what is wiped */
    /* These hold no secret. */
    cthash_job matrix[KEM_MAX_K * KEM_MAX_K], noise[MAX_NOISES], h, g, j;

    cthash_queue queue;
    kem_poly v[KEM_MAX_K + 1], term;
    uint8_t noise_bytes[MAX_NOISES][MAX_NOISE_BYTES];
    uint8_t m[SEED_BYTES + SLACK_BYTES];
    uint8_t halves[2][SEED_BYTES]; /* of G: ρ and σ, or K and r */
    uint8_t rejection[SEED_BYTES];
    uint8_t ciphertext[MAX_CIPHERTEXT_BYTES + SLACK_BYTES];
    kem_factor factors[KEM_MAX_K]; /* last, so that the unused need no wiping */
} work;

INLINE void wipe(const lattice_key *key, work *it, size_t k)
{
    key->kem->wipe(&it->queue,
                   offsetof(work, factors) + k * sizeof(kem_factor) - offsetof(work, queue));
    key->kem->wipe_leaves();
}

static kem_poly *row(const lattice_key *key, size_t i)
{
    return (kem_poly *)key->rows + i * key->params->k;
}

/* Hashing. Each of these only queues its jobs. */

static NOINLINE void start_matrix(const lattice_key *key, work *it)
{
    const size_t k = key->params->k;
    const uint8_t *rho = key->public_key + k * ENCODED_BYTES;
    for (size_t i = 0; i < k; i++) {
        ONE_AT_A_TIME
        for (size_t j = 0; j < k; j++)
            queue_matrix_entry(&it->queue, &it->matrix[i * k + j], rho, i, j, key->kem->uniform,
                               &row(key, j)[i]);
    }
}

/* The PRF, for the polynomials from `first` up to `end`. */
static NOINLINE void start_noise(work *it, const uint8_t *seed, size_t first, size_t end,
                                 unsigned eta)
{
    ONE_AT_A_TIME
    for (size_t n = first; n < end; n++) {
        it->noise[n] = seeded_job(SHAKE256_RATE, seed, SEED_BYTES, n, 1);
        it->noise[n].output = it->noise_bytes[n];
        it->noise[n].length = (size_t)64 * eta;
        cthash_queue_add(&it->queue, &it->noise[n]);
    }
}

/* A vector of k, with η1. */
static NOINLINE void take_noise(const lattice_key *key, work *it, kem_poly *f, size_t first)
{
    const size_t k = key->params->k;
    cthash_queue_wait(&it->queue, &it->noise[first], k);
    for (size_t i = 0; i < k; i++)
        key->kem->noise(&f[i], it->noise_bytes[first + i], key->params->eta);
}

/* H(ek), unless the key has it. */
static void start_hash(lattice_key *key, work *it)
{
    mlkem_secret *secret = key->secret;
    if (key->has_hash)
        return;
    const size_t begun = secret != NULL ? secret->begun_bytes : 0;
    it->h = cthash_job_of(SHA3_256_RATE, key->public_key + begun,
                          (key->params->public_key_bytes - begun) / 8, SHA3_SUFFIX);
    it->h.sponge = begun > 0 ? &secret->begun : NULL;
    it->h.output = key->hash;
    it->h.length = SEED_BYTES;
    cthash_queue_add(&it->queue, &it->h);
}

static void finish_hash(lattice_key *key, work *it)
{
    if (key->has_hash)
        return;
    cthash_queue_wait(&it->queue, &it->h, 1);
    ct_declassify(key->hash, SEED_BYTES); /* It is the hash of a public key. */
    key->has_hash = true;
}

/* G of a seed, then `words` of `rest`, then `last`. */
static void run_g(work *it, const uint8_t *seed, const uint8_t *rest, size_t words, uint64_t last)
{
    it->g = cthash_job_of(SHA3_512_RATE, rest, words, last);
    it->g.head = seed;
    it->g.head_words = SEED_WORDS;
    it->g.output = it->halves;
    it->g.length = sizeof it->halves;
    cthash_queue_add_first(&it->queue, &it->g);
    cthash_queue_wait(&it->queue, &it->g, 1);
}

/* Keys */

static bool decode_vector(const kem_kernels *kem, kem_poly *out, size_t stride,
                          const uint8_t *bytes, size_t k)
{
    bool valid = true;
    for (size_t i = 0; i < k; i++)
        valid &= kem->decode(&out[i * stride], bytes + i * ENCODED_BYTES);
    return valid;
}

bool mlkem_check_public(const lattice_params *params, const kem_kernels *kem, const uint8_t *ek)
{
    kem_poly unused;
    return decode_vector(kem, &unused, 0, ek, params->k);
}

/* Algorithms 16 and 13. */
static NOINLINE void generate(lattice_key *key, work *it, const uint8_t *seed)
{
    const kem_kernels *kem = key->kem;
    const size_t k = key->params->k;
    const unsigned eta = key->params->eta;
    mlkem_secret *secret = key->secret;
    uint8_t *ek = key->public_key, *rho = it->halves[0], *sigma = it->halves[1];

    memcpy(secret->z, seed + SEED_BYTES, SEED_BYTES);
    run_g(it, seed, NULL, 0, cthash_last_word(k, 1, SHA3_SUFFIX));
    ct_declassify(rho, SEED_BYTES); /* It is part of the public key. */
    memcpy(ek + k * ENCODED_BYTES, rho, SEED_BYTES);
    start_matrix(key, it); /* The longer jobs go first, and so leave fewer lanes idle at the end. */
    start_noise(it, sigma, 0, 2 * k, eta);

    take_noise(key, it, secret->s, 0);
    kem->ntt(secret->s, k);
    for (size_t i = 0; i < k; i++)
        kem->prepare(&it->factors[i], &secret->s[i]);
    take_noise(key, it, it->v, k);
    kem->ntt(it->v, k);

    cthash_queue_start_feed(&it->queue, &it->h, &secret->begun, SHA3_256_RATE, ek);
    for (size_t i = 0; i < k; i++) {
        cthash_queue_wait(&it->queue, &it->matrix[i * k], k);
        kem->dot(&it->term, &row(key, 0)[i], k, it->factors, k);
        kem->add(&it->term, &it->v[i]);
        kem->encode(ek + i * ENCODED_BYTES, &it->term);
        ct_declassify(ek + i * ENCODED_BYTES, ENCODED_BYTES); /* So is t. */
        cthash_queue_feed(&it->queue, &it->h, ENCODED_BYTES / 8);
    }
    cthash_queue_end_feed(&it->queue, &it->h);
    secret->begun_bytes = (size_t)(it->h.body - ek);
    memcpy(ek + k * ENCODED_BYTES, rho, SEED_BYTES); /* The last of t took some as its slack. */
    decode_vector(kem, row(key, k), 1, ek, k);
    key->has_rows = true;
}

void mlkem_generate(lattice_key *key, const uint8_t *seed)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    generate(key, &it, seed);
    wipe(key, &it, key->params->k);
}

/* Starts what the key lacks, and waits for its hash. One that lacks its rows lacks that too, and
 * finds the queue idle. */
static NOINLINE void start_expanding(lattice_key *key, work *it)
{
    const size_t k = key->params->k;
    start_hash(key, it);
    if (!key->has_rows) {
        /* H takes 3k steps, in which three lanes sample 3k entries. With k = 4 that is too few, and
         * the last three steps use every lane. */
        it->queue.slow_seats = k * k - MIN(k * k, 3 * k);
        start_matrix(key, it);
        decode_vector(key->kem, row(key, k), 1, key->public_key, k);
        cthash_queue_dash(&it->queue, MIN(k, 3), key->kem->uniform_start);
    }
    finish_hash(key, it);
}

static void finish_expanding(lattice_key *key, work *it)
{
    if (key->has_rows)
        return;
    cthash_queue_wait(&it->queue, it->matrix, key->params->k * key->params->k);
    key->has_rows = true;
}

static NOINLINE bool load(lattice_key *key, work *it, const uint8_t *dk)
{
    const lattice_params *params = key->params;
    mlkem_secret *secret = key->secret;
    const uint8_t *ek = dk + params->k * ENCODED_BYTES, *h = ek + params->public_key_bytes;

    memcpy(key->public_key, ek, params->public_key_bytes);
    ct_declassify(key->public_key, params->public_key_bytes); /* It is the public key. */
    memcpy(secret->z, h + SEED_BYTES, SEED_BYTES);
    secret->begun_bytes = 0;
    start_expanding(key, it);
    finish_expanding(key, it);
    bool valid = mlkem_check_public(params, key->kem, key->public_key);
    valid &= decode_vector(key->kem, secret->s, 1, dk, params->k);
    valid &= mask_if_different(key->hash, h, SEED_BYTES) == 0;
    return revealed(valid); /* Every key that was properly made passes. */
}

bool mlkem_load(lattice_key *key, const uint8_t *dk)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    const bool valid = load(key, &it, dk);
    wipe(key, &it, 0);
    return valid;
}

/* Apart, since the compiler may keep z in this frame. */
static NOINLINE void write_secret_key(lattice_key *key, work *it, uint8_t *dk)
{
    const lattice_params *params = key->params;
    const mlkem_secret *secret = key->secret;
    for (size_t i = 0; i < params->k; i++, dk += ENCODED_BYTES)
        key->kem->encode(dk, &secret->s[i]);
    memcpy(dk, key->public_key, params->public_key_bytes);
    memcpy(dk + params->public_key_bytes + SEED_BYTES, secret->z, SEED_BYTES);
    start_expanding(key, it);
    memcpy(dk + params->public_key_bytes, key->hash, SEED_BYTES);
}

void mlkem_export(lattice_key *key, uint8_t *dk)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    write_secret_key(key, &it, dk);
    wipe(key, &it, 0);
}

/* Transforms the first k of `v`, to multiply by. */
static void make_factors(const kem_kernels *kem, work *it, size_t k)
{
    kem->ntt(it->v, k);
    for (size_t i = 0; i < k; i++)
        kem->prepare(&it->factors[i], &it->v[i]);
}

/* Algorithm 17, with 14: from `m` to `ciphertext`, and K in the first of `halves`. */
static NOINLINE void encapsulate(lattice_key *key, work *it)
{
    const lattice_params *params = key->params;
    const kem_kernels *kem = key->kem;
    const size_t k = params->k;

    start_expanding(key, it);
    run_g(it, it->m, key->hash, SEED_WORDS, SHA3_SUFFIX);
    /* With η1 = 3, the first take two steps, in which four lanes do for all. */
    it->queue.slow_seats = params->eta == 3 ? 0 : SIZE_MAX;
    start_noise(it, it->halves[1], 0, k, params->eta);
    start_noise(it, it->halves[1], k, 2 * k + 1, ETA2);
    cthash_queue_wait(&it->queue, it->noise, 2 * k + 1);
    take_noise(key, it, it->v, 0);
    make_factors(kem, it, k);
    finish_expanding(key, it);

    /* The first k rows give u, and the last, which is t, gives v. */
    for (size_t i = 0; i <= k; i++)
        kem->dot(&it->v[i], row(key, i), 1, it->factors, k);
    kem->inverse_ntt(it->v, k + 1);
    kem->decompress(&it->term, it->m, 1);
    kem->add(&it->v[k], &it->term);
    for (size_t i = 0; i <= k; i++)
        kem->add_noise(&it->v[i], it->noise_bytes[k + i]);
    for (size_t i = 0; i <= k; i++)
        kem->compress(it->ciphertext + i * PACKED_BYTES(params->du), &it->v[i],
                      i < k ? params->du : params->dv);
}

void mlkem_encapsulate(lattice_key *key, uint8_t *ciphertext, uint8_t *shared, const uint8_t *m)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    memcpy(it.m, m, SEED_BYTES);
    encapsulate(key, &it);
    ct_declassify(it.ciphertext, key->params->ciphertext_bytes); /* It is sent in the clear. */
    memcpy(ciphertext, it.ciphertext, key->params->ciphertext_bytes);
    memcpy(shared, it.halves[0], SEED_BYTES);
    wipe(key, &it, key->params->k);
}

/* Algorithm 15, into `m`. */
static void decrypt(const lattice_key *key, work *it, const uint8_t *ciphertext)
{
    const lattice_params *params = key->params;
    const kem_kernels *kem = key->kem;
    const mlkem_secret *secret = key->secret;

    for (size_t i = 0; i < params->k; i++, ciphertext += PACKED_BYTES(params->du))
        kem->decompress(&it->v[i], ciphertext, params->du);
    make_factors(kem, it, params->k);
    memcpy(it->ciphertext, ciphertext, PACKED_BYTES(params->dv)); /* The caller's has no slack. */
    kem->dot(it->v, secret->s, 1, it->factors, params->k);
    kem->inverse_ntt(it->v, 1);
    kem->decompress(&it->term, it->ciphertext, params->dv);
    kem->subtract(&it->term, it->v);
    kem->compress(it->m, &it->term, 1);
}

/* Algorithm 18. */
static NOINLINE void decapsulate(lattice_key *key, work *it, uint8_t *shared,
                                 const uint8_t *ciphertext)
{
    const size_t length = key->params->ciphertext_bytes;
    it->j = seeded_job(SHAKE256_RATE, ((const mlkem_secret *)key->secret)->z, SEED_BYTES, 0, 0);
    it->j.body = ciphertext;
    it->j.body_words = length / 8;
    it->j.output = it->rejection;
    it->j.length = SEED_BYTES;
    cthash_queue_add(&it->queue, &it->j);

    decrypt(key, it, ciphertext);
    encapsulate(key, it);
    const uint64_t rejected = mask_if_different(it->ciphertext, ciphertext, length);
    cthash_queue_wait(&it->queue, &it->j, 1);
    for (size_t i = 0; i < SEED_BYTES; i += 8) {
        const uint64_t accepted = load_le64(it->halves[0] + i);
        store_le64(shared + i, accepted ^ (rejected & (accepted ^ load_le64(it->rejection + i))));
    }
}

void mlkem_decapsulate(lattice_key *key, uint8_t *shared, const uint8_t *ciphertext)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    decapsulate(key, &it, shared, ciphertext);
    wipe(key, &it, key->params->k);
}
