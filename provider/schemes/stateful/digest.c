#include "schemes/stateful/digest.h"

#include "core/error.h"
#include "core/thread.h"
#include "schemes/stateful/fields.h"

#include <semaphore.h>
#include <string.h>

/* A slot is long enough to be worth waking a thread for. */
enum { SLOTS = 4, SLOT_BYTES = 512 << 10, BYTES_BEFORE_THREAD = 4 << 20 };

struct digest {
    const struct algorithm *algorithm;
    EVP_MD_CTX *hash;
    bool failed;
    uint64_t length;

    /* The thread takes the slots in turn, and ends with the first that is not full. */
    uint8_t *slots; /* NULL while there is no thread */
    size_t lengths[SLOTS];
    size_t filling;
    sem_t emptied;
    sem_t filled;
    pthread_t thread;
};

static void update(struct digest *digest, const uint8_t *data, size_t length)
{
    digest->failed |= !EVP_DigestUpdate(digest->hash, data, length);
}

/* Cancelling the caller here would leave the thread behind. */
static void await(sem_t *semaphore)
{
    int former = 0;

    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &former);
    while (sem_wait(semaphore) != 0) /* a signal has interrupted it */
        continue;
    (void)pthread_setcancelstate(former, NULL);
}

static void *work(void *argument)
{
    struct digest *digest = argument;

    for (size_t slot = 0, length = SLOT_BYTES; length == SLOT_BYTES; slot = (slot + 1) % SLOTS) {
        await(&digest->filled);
        length = digest->lengths[slot];
        update(digest, digest->slots + slot * SLOT_BYTES, length);
        (void)sem_post(&digest->emptied);
    }
    return NULL;
}

/* Without the memory or the thread, the caller goes on hashing. */
static void start_thread(struct digest *digest)
{
    digest->slots = OPENSSL_malloc((size_t)SLOTS * SLOT_BYTES);
    if (digest->slots != NULL && !thread_start(&digest->thread, ENGINE_STACK_BYTES, work, digest)) {
        OPENSSL_free(digest->slots);
        digest->slots = NULL;
    }
}

struct digest *digest_begin(const struct algorithm *algorithm)
{
    struct digest *digest = OPENSSL_zalloc(sizeof *digest);

    if (digest == NULL) {
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    digest->algorithm = algorithm;
    digest->hash = checksum_begin(algorithm);
    if (digest->hash == NULL) {
        OPENSSL_free(digest);
        return NULL;
    }
    (void)sem_init(&digest->emptied, 0, SLOTS - 1);
    (void)sem_init(&digest->filled, 0, 0);
    return digest;
}

static void pass_on(struct digest *digest, struct bytes piece)
{
    while (piece.length > 0) {
        size_t *length = &digest->lengths[digest->filling];
        size_t part = piece.length < SLOT_BYTES - *length ? piece.length : SLOT_BYTES - *length;

        memcpy(digest->slots + digest->filling * SLOT_BYTES + *length, piece.data, part);
        piece = (struct bytes){piece.data + part, piece.length - part};
        *length += part;
        if (*length == SLOT_BYTES) {
            (void)sem_post(&digest->filled);
            await(&digest->emptied);
            digest->filling = (digest->filling + 1) % SLOTS;
            digest->lengths[digest->filling] = 0;
        }
    }
}

void digest_add(struct digest *digest, struct bytes piece)
{
    if (digest->slots != NULL) {
        pass_on(digest, piece);
        return;
    }
    update(digest, piece.data, piece.length);
    if (digest->length > 0 && digest->length < BYTES_BEFORE_THREAD &&
        digest->length + piece.length >= BYTES_BEFORE_THREAD)
        start_thread(digest);
    digest->length += piece.length;
}

bool digest_end(struct digest *digest, uint8_t *out)
{
    if (digest->slots != NULL) {
        (void)sem_post(&digest->filled);
        thread_join(digest->thread);
        OPENSSL_clear_free(digest->slots, (size_t)SLOTS * SLOT_BYTES);
    }

    bool ok = (!digest->failed && EVP_DigestFinal_ex(digest->hash, out, NULL)) ||
              FAIL(digest->algorithm, ERR_R_EVP_LIB, "SHA-256 of the message has failed");
    (void)sem_destroy(&digest->emptied);
    (void)sem_destroy(&digest->filled);
    EVP_MD_CTX_free(digest->hash);
    OPENSSL_free(digest);
    return ok;
}
