#include "schemes/cross_reserve.h"

#include "core/error.h"
#include "core/thread.h"

#include <openssl/crypto.h>
#include <sched.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

/* A thread that has TAKEN a slot fills or finishes it without the lock. */
enum slot_state { EMPTY, READY, TAKEN };

struct slot {
    enum slot_state state;
    cross_prepared *commitment; /* made on first use, and then reused */
};

struct reserve {
    const cross_key *key;
    unsigned forks; /* behind the filler's if the states below are a parent's */
    bool queued;
    TAILQ_ENTRY(reserve) link;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES]; /* the last signer's */
    size_t count;
    struct slot slots[];
};

static struct {
    pthread_mutex_t lock; /* guards everything here, and the reserves */
    pthread_cond_t asked;
    pthread_cond_t filled;
    TAILQ_HEAD(, reserve) queue; /* those that may have an empty slot; they take turns */
    const struct reserve *filling;
    size_t reserves;
    unsigned forks;
    uint64_t fills;
    bool running; /* and `thread` is the one that should; any other ends */
    pthread_t thread;
    bool has_warned;
} filler = {.lock = PTHREAD_MUTEX_INITIALIZER,
            .asked = PTHREAD_COND_INITIALIZER,
            .filled = PTHREAD_COND_INITIALIZER,
            .queue = TAILQ_HEAD_INITIALIZER(filler.queue)};

static void lock(void)
{
    (void)pthread_mutex_lock(&filler.lock);
}

static void unlock(void)
{
    (void)pthread_mutex_unlock(&filler.lock);
}

static void enqueue(struct reserve *reserve)
{
    if (!reserve->queued)
        TAILQ_INSERT_TAIL(&filler.queue, reserve, link);
    reserve->queued = true;
}

static void dequeue(struct reserve *reserve)
{
    if (reserve->queued)
        TAILQ_REMOVE(&filler.queue, reserve, link);
    reserve->queued = false;
}

static struct slot *take(struct reserve *reserve, enum slot_state state)
{
    for (struct slot *slot = reserve->slots; slot < reserve->slots + reserve->count; slot++) {
        if (slot->state == state) {
            slot->state = TAKEN;
            return slot;
        }
    }
    return NULL;
}

/* This thread must not use OpenSSL's generators, which the program may clean up at any time. There
 * is no message to hedge with, so a commitment repeats only if the signer's generator, the
 * system's, the count and the process all do. */
static cross_status prepare(cross_prepared *commitment, const cross_key *key, uint8_t *randomness,
                            uint64_t count)
{
    uint64_t occasion[CROSS_MAX_DIGEST_BYTES / sizeof(uint64_t)] = {count, (uint64_t)getpid()};

    if (getentropy(occasion + 2, sizeof occasion - 2 * sizeof *occasion) != 0)
        return CROSS_ERROR_RANDOMNESS;

    cross_status status = cross_hedge(key, randomness, (const uint8_t *)occasion);
    OPENSSL_cleanse(occasion, sizeof occasion);
    return status == CROSS_OK ? cross_prepare_from(commitment, randomness) : status;
}

static void fill(struct reserve *reserve, struct slot *slot)
{
    cross_prepared *commitment = slot->commitment;
    const uint64_t count = ++filler.fills;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];

    memcpy(randomness, reserve->randomness, sizeof randomness);
    filler.filling = reserve;
    unlock();

    cross_status status =
        commitment != NULL ? CROSS_OK : cross_prepared_new(&commitment, reserve->key);
    if (status == CROSS_OK)
        status = prepare(commitment, reserve->key, randomness, count);
    OPENSSL_cleanse(randomness, sizeof randomness);

    lock();
    *slot = (struct slot){status == CROSS_OK ? READY : EMPTY, commitment};
    filler.filling = NULL;
    (void)pthread_cond_broadcast(&filler.filled);
    if (status == CROSS_OK)
        return;
    dequeue(reserve); /* its next signature asks again */
    if (!filler.has_warned)
        error_warn("cannot precompute, so signing goes on without: %s", cross_status_text(status));
    filler.has_warned = true;
}

static void *fill_all(void *unused)
{
    /* So that waking this thread does not take the core from the signer that woke it. */
    (void)pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    (void)pthread_setname_np(pthread_self(), "cross-prepare");
    lock();
    while (filler.running && pthread_equal(filler.thread, pthread_self())) {
        struct reserve *reserve = TAILQ_FIRST(&filler.queue);

        if (reserve == NULL) {
            thread_wait(&filler.asked, &filler.lock);
            continue;
        }
        dequeue(reserve);

        struct slot *slot = take(reserve, EMPTY);
        if (slot != NULL) {
            enqueue(reserve);
            fill(reserve, slot);
        }
    }
    unlock();
    return unused;
}

static void start_afresh_in_child(void)
{
    filler.forks++;
    TAILQ_INIT(&filler.queue);
    filler.filling = NULL;
    filler.running = false;
    (void)pthread_cond_init(&filler.asked, NULL);
    (void)pthread_cond_init(&filler.filled, NULL);
    unlock();
}

static void watch_for_fork(void)
{
    (void)pthread_atfork(lock, unlock, start_afresh_in_child);
}

static void forget_parent(struct reserve *reserve)
{
    if (reserve->forks == filler.forks)
        return;
    reserve->forks = filler.forks;
    reserve->queued = false;
    for (size_t index = 0; index < reserve->count; index++)
        reserve->slots[index].state = EMPTY;
}

struct reserve *reserve_new(const cross_key *key, size_t count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct reserve *reserve = OPENSSL_zalloc(sizeof *reserve + count * sizeof(struct slot));

    if (reserve == NULL)
        return NULL;
    reserve->key = key;
    reserve->count = count;
    (void)pthread_once(&once, watch_for_fork);
    lock();
    filler.reserves++;
    unlock();
    return reserve;
}

/* A key keeps its provider loaded, so ending the thread with the last key makes unloading safe. */
void reserve_free(struct reserve *reserve)
{
    if (reserve == NULL)
        return;
    lock();
    forget_parent(reserve);
    dequeue(reserve);
    while (filler.filling == reserve)
        thread_wait(&filler.filled, &filler.lock);

    pthread_t thread = filler.thread;
    bool last = --filler.reserves == 0 && filler.running;
    if (last) {
        filler.running = false;
        (void)pthread_cond_broadcast(&filler.asked);
    }
    unlock();
    if (last)
        thread_join(thread);
    for (size_t index = 0; index < reserve->count; index++)
        cross_prepared_free(reserve->slots[index].commitment);
    OPENSSL_clear_free(reserve, sizeof *reserve);
}

bool reserve_sign(struct reserve *reserve, uint8_t *signature, const uint8_t *digest,
                  const uint8_t *randomness)
{
    lock();
    forget_parent(reserve);
    memcpy(reserve->randomness, randomness, sizeof reserve->randomness);

    struct slot *slot = take(reserve, READY);
    unlock();

    bool done = slot != NULL && cross_finish(slot->commitment, signature, digest) == CROSS_OK;

    lock();
    if (slot != NULL)
        slot->state = EMPTY;
    enqueue(reserve);
    if (!filler.running)
        filler.running = thread_start(&filler.thread, ENGINE_STACK_BYTES, fill_all, NULL);
    unlock();
    (void)pthread_cond_signal(&filler.asked);
    return done;
}
