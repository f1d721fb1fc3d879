/* Prepared signing: a signer's workspace, paused after step 3.
 *
 * Two guards keep a forked child from finishing its parent's commitment. The kernel zeroes the
 * child's copy of the pages. Emulators may accept that request and ignore it, so the state also
 * names the process that it holds for. */
#define _GNU_SOURCE
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hash/secrets.h"
#include "sign.h"

enum { EMPTY, BUSY, READY, STATES };

typedef struct private_pages {
    atomic_uint_least32_t state; /* STATES * process + state; Linux's process IDs are below 2^22 */
    _Alignas(ALIGNMENT) uint8_t workspace[];
} private_pages;

struct cross_prepared {
    const cross_key *key;
    private_pages *pages;
    size_t workspace_bytes;
};

/* Zeroed pages, which a forked child finds zeroed again, and which core dumps leave out. */
static cross_status map_private(void **memory, size_t length)
{
    *memory = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (*memory == MAP_FAILED)
        return CROSS_ERROR_MEMORY;
#ifdef MADV_WIPEONFORK
    if (madvise(*memory, length, MADV_WIPEONFORK) == 0 &&
        madvise(*memory, length, MADV_DONTDUMP) == 0)
        return CROSS_OK;
#endif
    munmap(*memory, length);
    return CROSS_ERROR_UNSUPPORTED;
}

cross_status cross_prepared_new(cross_prepared **prepared, const cross_key *key)
{
    if (prepared == NULL)
        return CROSS_ERROR_ARGUMENT;
    *prepared = NULL;
    if (key == NULL)
        return CROSS_ERROR_ARGUMENT;
    if (key->secret == NULL)
        return CROSS_ERROR_NO_SECRET;
    cross_prepared *made = malloc(sizeof *made);
    if (made == NULL)
        return CROSS_ERROR_MEMORY;

    const size_t bytes = cross_workspace_bytes(key, ROLE_SIGNER, cross_key_workers(key));
    void *pages = NULL;
    const cross_status status = map_private(&pages, sizeof(private_pages) + bytes);
    if (status != CROSS_OK) {
        free(made);
        return status;
    }
    *made = (cross_prepared){key, pages, bytes};
    *prepared = made;
    return CROSS_OK;
}

/* Makes the pages this thread's alone, until it sets their state. */
static cross_status claim(private_pages *pages, uint32_t process, bool must_be_ready)
{
    uint_least32_t seen = pages->state;
    do {
        if (seen == STATES * process + BUSY)
            return CROSS_ERROR_IN_USE;
        if (must_be_ready && seen != STATES * process + READY)
            return CROSS_ERROR_NOT_PREPARED;
    } while (!atomic_compare_exchange_weak(&pages->state, &seen, STATES * process + BUSY));
    return CROSS_OK;
}

cross_status cross_prepare_from(cross_prepared *prepared, const uint8_t *randomness)
{
    if (prepared == NULL || randomness == NULL)
        return CROSS_ERROR_ARGUMENT;
    const uint32_t process = (uint32_t)getpid();
    const cross_status status = claim(prepared->pages, process, false);
    if (status != CROSS_OK)
        return status;

    const cross_key *key = prepared->key;
    cross_workspace *work =
        cross_workspace_init(prepared->pages->workspace, key, ROLE_SIGNER, cross_key_workers(key),
                             randomness + key->params->seed_bytes);
    cross_sign_commit(&work, &randomness, 1, cross_phase_run);
    cthash_wipe_stack();
    prepared->pages->state = STATES * process + READY;
    return CROSS_OK;
}

cross_status cross_prepare(cross_prepared *prepared)
{
    if (prepared == NULL)
        return CROSS_ERROR_ARGUMENT;
    /* There is no message to hedge with. In its place, a count and the process keep commitments
     * apart if the random source sticks, though not if the whole machine is cloned. */
    static atomic_size_t count;
    uint8_t occasion[CROSS_MAX_DIGEST_BYTES] = {0};
    store_le64(occasion, count++);
    store_le64(occasion + 8, (uint32_t)getpid());

    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    cross_status status = cross_draw_hedged(prepared->key, randomness, occasion);
    if (status == CROSS_OK)
        status = cross_prepare_from(prepared, randomness);
    cthash_wipe(randomness, sizeof randomness);
    return status;
}

cross_status cross_finish(cross_prepared *prepared, uint8_t *signature, const uint8_t *digest)
{
    if (prepared == NULL || signature == NULL || !cross_is_digest(digest))
        return CROSS_ERROR_ARGUMENT;
    const cross_status status = claim(prepared->pages, (uint32_t)getpid(), true);
    if (status != CROSS_OK)
        return status;

    cross_workspace *work = (cross_workspace *)prepared->pages->workspace;
    cross_sign_respond(&work, &signature, &digest, 1);
    cross_workspace_wipe(work);
    cthash_wipe_stack();
    prepared->pages->state = EMPTY;
    return CROSS_OK;
}

void cross_prepared_free(cross_prepared *prepared)
{
    if (prepared == NULL)
        return;
    if (prepared->pages->state != EMPTY)
        cthash_wipe(prepared->pages->workspace, prepared->workspace_bytes);
    munmap(prepared->pages, sizeof(private_pages) + prepared->workspace_bytes);
    free(prepared);
}
