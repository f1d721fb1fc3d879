/* Algorithm 7. An attempt is a chain of 13 or more permutations, so several are under way at once:
 * the challenges of the next few ride beside the masks of those after them. Attempts are still
 * judged in order, and the first that passes is the signature. */
#include "mldsa_shared.h"

enum { MAX_OMEGA = 80 };
enum { MAX_COMMITTED = 2, MAX_MASKS = 2 * MAX_COMMITTED, MAX_MASK_BYTES = PACKED_BYTES(20) };

typedef struct commitment {
    ball ball;
    cthash_job hash;
    bool has_ball;
    uint8_t challenge[MAX_CHALLENGE_BYTES];
    uint8_t w1[MAX_W1_BYTES + SLACK_BYTES];
} commitment;

typedef struct work { /* NOLINT(*Padding): the order says what is wiped */
    /* These only show how the attempts went. */
    const lattice_key *key;
    size_t window; /* the most attempts that are committed and not yet judged: 1 or 2 */
    cthash_job mask_jobs[MAX_MASKS][DSA_MAX_L];
    message_hash message;

    /* Of these three, only the start that the set needs is used, and wiped. */
    dsa_poly y[DSA_MAX_L], w[MAX_COMMITTED * DSA_MAX_K];
    uint8_t masks[MAX_MASKS * DSA_MAX_L * MAX_MASK_BYTES + SLACK_BYTES];

    cthash_queue queue;
    commitment commitments[MAX_COMMITTED];
    struct {
        uint8_t key[SEED_BYTES], rnd[SEED_BYTES], mu[MU_BYTES];
    } inputs;
    uint8_t mask_seed[2 * SEED_BYTES];
    kem_factor c;
    kem_poly small[2];
    dsa_poly wide_c, ct0;
    uint8_t hints[2 * MAX_OMEGA];
} work;

/* Attempts take turns in the buffers. */
static size_t mask_slot(const work *it, size_t attempt)
{
    return attempt & (2 * it->window - 1);
}

static size_t commitment_slot(const work *it, size_t attempt)
{
    return attempt & (it->window - 1);
}

static uint8_t *packed_y(work *it, size_t attempt, size_t j)
{
    return it->masks + (mask_slot(it, attempt) * it->key->params->l + j) * MAX_MASK_BYTES;
}

static dsa_poly *w_of(work *it, size_t attempt)
{
    return &it->w[commitment_slot(it, attempt) * it->key->params->k];
}

/* ExpandMask */
static void start_mask(work *it, size_t attempt)
{
    const lattice_params *params = it->key->params;
    cthash_job *job = it->mask_jobs[mask_slot(it, attempt)];
    for (size_t j = 0; j < params->l; j++, job++) {
        *job = seeded_job(SHAKE256_RATE, it->mask_seed, sizeof it->mask_seed,
                          attempt * params->l + j, 2);
        job->output = packed_y(it, attempt, j);
        job->length = PACKED_BYTES(params->mask_bits);
        cthash_queue_add(&it->queue, job);
    }
}

/* The jobs are of one length and start in order, so they end in order. */
static bool has_mask(const work *it, size_t attempt)
{
    return !it->mask_jobs[mask_slot(it, attempt)][it->key->params->l - 1].pending;
}

/* Computes w, and starts c~. */
static void commit(work *it, size_t attempt)
{
    const lattice_params *params = it->key->params;
    const dsa_kernels *dsa = it->key->dsa;
    const size_t w1_bytes = PACKED_BYTES(params->rounding.bits);
    commitment *made = &it->commitments[commitment_slot(it, attempt)];
    dsa_poly *w = w_of(it, attempt);

    for (size_t j = 0; j < params->l; j++) {
        dsa->unpack_mask(&it->y[j], packed_y(it, attempt, j), params->mask_bits);
        dsa->ntt(&it->y[j]);
    }
    for (size_t i = 0; i < params->k; i++) {
        dsa->dot(&w[i], mldsa_row(it->key, i), it->y, params->l);
        dsa->inverse_ntt(&w[i]);
        dsa->pack_high_bits(made->w1 + i * w1_bytes, &w[i], &params->rounding);
    }
    made->hash = seeded_job(SHAKE256_RATE, it->inputs.mu, MU_BYTES, 0, 0);
    made->hash.body = made->w1;
    made->hash.body_words = params->k * w1_bytes / 8;
    made->hash.output = made->challenge;
    made->hash.length = params->challenge_bytes;
    made->has_ball = false;
    cthash_queue_add_first(&it->queue, &made->hash);
}

/* Starts c once c~ is there, and returns whether c is. */
static bool has_challenge(work *it, size_t attempt)
{
    commitment *made = &it->commitments[commitment_slot(it, attempt)];
    if (!made->hash.pending && !made->has_ball) {
        mldsa_start_ball(it->key->params, &it->queue, &made->ball, made->challenge);
        made->has_ball = true;
    }
    return made->has_ball && !made->ball.job.pending;
}

/* c times entry n of s1 or s2, which has `count`. It computes two entries at every other call. No
 * other value of a residue is within KEM_INVERSE_BOUND. */
static const kem_poly *times_c(work *it, const kem_poly *s, size_t n, size_t count)
{
    if (n % 2 == 0) {
        const size_t together = MIN(2, count - n);
        for (size_t i = 0; i < together; i++)
            it->key->kem->dot(&it->small[i], &s[n + i], 1, &it->c, 1);
        it->key->kem->inverse_ntt(it->small, together);
    }
    return &it->small[n % 2];
}

/* Leaves z in `y`, and w - c·s2 in place of w. The odds that either check fails, at any entry, do
 * not depend on s1 or s2, so each verdict may show. The likelier to fail comes first. */
static bool norms_pass(work *it, size_t attempt, const kem_poly *c)
{
    const lattice_params *params = it->key->params;
    const dsa_kernels *dsa = it->key->dsa;
    const kem_poly *s1 = mldsa_s(it->key), *s2 = s1 + params->l;
    it->key->kem->copy(it->small, c);
    it->key->kem->ntt(it->small, 1);
    it->key->kem->prepare(&it->c, it->small);
    for (size_t i = 0; i < params->k; i++) {
        if (!revealed(dsa->subtract_and_check(&w_of(it, attempt)[i], times_c(it, s2, i, params->k),
                                              params->rounding.gamma2 - params->beta,
                                              &params->rounding)))
            return false;
    }
    for (size_t j = 0; j < params->l; j++) {
        dsa->unpack_mask(&it->y[j], packed_y(it, attempt, j), params->mask_bits);
        if (!revealed(dsa->add_and_check(&it->y[j], times_c(it, s1, j, params->l),
                                         params->gamma1 - params->beta)))
            return false;
    }
    return true;
}

/* MakeHint and HintBitPack, into `hints`. Once the norms have passed, all of this may show: the
 * proof of security treats t0 as public. */
static bool hints_pass(work *it, size_t attempt, const kem_poly *c)
{
    const lattice_params *params = it->key->params;
    const dsa_kernels *dsa = it->key->dsa;
    size_t count = 0;
    uint8_t ends[DSA_MAX_K];
    dsa->widen(&it->wide_c, c);
    dsa->ntt(&it->wide_c);
    for (size_t i = 0; i < params->k; i++) {
        dsa->dot(&it->ct0, &mldsa_t0(it->key)[i], &it->wide_c, 1);
        dsa->inverse_ntt(&it->ct0);
        const size_t found =
            dsa->make_hints(it->small, &w_of(it, attempt)[i], &it->ct0, &params->rounding);
        if (count + found > params->omega)
            return false;
        /* With a constant length, the CPU need not guess how many there are. */
        for (size_t n = 0; n < MAX_OMEGA; n++)
            it->hints[count + n] = (uint8_t)it->small->at[n];
        count += found;
        ends[i] = (uint8_t)count;
    }
    memset(it->hints + count, 0, params->omega - count);
    memcpy(it->hints + params->omega, ends, params->k);
    return true;
}

/* Writes to the signature only if the attempt passes. */
static bool respond(work *it, size_t attempt, uint8_t *signature)
{
    const lattice_params *params = it->key->params;
    const commitment *made = &it->commitments[commitment_slot(it, attempt)];
    if (!norms_pass(it, attempt, &made->ball.c) || !hints_pass(it, attempt, &made->ball.c))
        return false;
    uint8_t *next = signature + params->challenge_bytes;
    memcpy(signature, made->challenge, params->challenge_bytes);
    for (size_t j = 0; j < params->l; j++, next += PACKED_BYTES(params->mask_bits))
        it->key->dsa->pack_mask(next, &it->y[j], params->mask_bits);
    memcpy(next, it->hints, params->omega + params->k);
    ct_declassify(signature, params->signature_bytes); /* It is the result. */
    return true;
}

/* μ, and then ρ''. */
static void derive_seed(work *it, const engine_message *message, const uint8_t *rnd)
{
    cthash_job seed = seeded_job(SHAKE256_RATE, (uint8_t *)&it->inputs, sizeof it->inputs, 0, 0);
    seed.output = it->mask_seed;
    seed.length = sizeof it->mask_seed;
    memcpy(it->inputs.key, mldsa_encoded(it->key) + SEED_BYTES, SEED_BYTES);
    memcpy(it->inputs.rnd, rnd, SEED_BYTES);
    mldsa_start_message(it->key, &it->queue, &it->message, it->inputs.mu, message);
    cthash_queue_wait(&it->queue, &it->message.job, 1);
    cthash_queue_add(&it->queue, &seed);
    cthash_queue_wait(&it->queue, &seed, 1);
}

/* A commitment is wasted if the one before it passes, so it waits for a verdict that is near. */
static bool worth_committing(const work *it, size_t judged, size_t committed)
{
    enum { FAR_WORDS = 4 * SHAKE256_RATE / 8 };
    return committed == judged ||
           (committed < judged + it->window &&
            it->commitments[commitment_slot(it, judged)].hash.body_words >= FAR_WORDS);
}

static NOINLINE bool sign(work *it, uint8_t *signature, const engine_message *message,
                          const uint8_t *rnd)
{
    derive_seed(it, message, rnd);
    for (size_t attempt = 0; attempt < 2 * it->window; attempt++)
        start_mask(it, attempt);

    for (size_t judged = 0, committed = 0; judged < MAX_ATTEMPTS;) {
        if (judged < committed && has_challenge(it, judged)) {
            if (respond(it, judged, signature))
                return true;
            start_mask(it, judged++ + 2 * it->window);
        } else if (worth_committing(it, judged, committed) && has_mask(it, committed)) {
            commit(it, committed++);
        } else {
            if (judged + 1 < committed)
                has_challenge(it, judged + 1);
            cthash_queue_step(&it->queue);
        }
    }
    return false;
}

bool mldsa_sign(const lattice_key *key, uint8_t *signature, const engine_message *message,
                const uint8_t *rnd)
{
    const lattice_params *params = key->params;
    work it;
    it.key = key;
    /* The masks of one attempt keep three lanes busy for as long as its challenge takes. */
    it.window = key->keccak->wide->lanes >= 8 ? 2 : 1;
    cthash_queue_init(&it.queue, key->keccak);
    const bool made = sign(&it, signature, message, rnd);
    key->kem->wipe(it.y, params->l * sizeof *it.y);
    key->kem->wipe(it.w, it.window * params->k * sizeof *it.w);
    key->kem->wipe(it.masks, 2 * it.window * params->l * MAX_MASK_BYTES);
    key->kem->wipe(&it, offsetof(work, y));
    key->kem->wipe(&it.queue, sizeof it - offsetof(work, queue));
    key->kem->wipe_leaves();
    return made;
}
