/* A key's options: its back end, and the caller's memory for its secret part.
 * Prints the back end of a key without options. */
#define _GNU_SOURCE
#include <string.h>

#include "check.h"
#include "rounds.h"

typedef struct vault {
    uint8_t *block;
    size_t length;
    bool full;
} vault;

/* The memory is misaligned, and ends where the allocation does. */
static void *take(void *context, size_t length)
{
    vault *it = context;
    CHECK(it->block == NULL && length <= CROSS_MAX_SECRET_PART_BYTES);
    if (it->full)
        return NULL;
    it->length = length;
    return it->block = random_bytes(length + 1) + 1;
}

static void give_back(void *context, void *memory, size_t length)
{
    vault *it = context;
    CHECK(memory == it->block && length == it->length);
    for (size_t i = 0; i < length; i++)
        CHECK(it->block[i] == 0);
    free(it->block - 1);
    it->block = NULL;
}

static void check_secret_memory(example *it)
{
    const cross_set *set = it->set;
    vault memory = {0};
    const cross_key_options options = {
        .secret_alloc = take, .secret_free = give_back, .context = &memory};
    cross_key *key = expand_example(it, &options);

    /* Neither the secret key nor the vector that it expands to is anywhere else in the key. */
    const size_t key_bytes = sizeof *key + key->rounds->key_bytes;
    CHECK(memmem(memory.block, memory.length, it->secret_key, set->secret_key_bytes) != NULL);
    CHECK(memmem(key, key_bytes, it->secret_key, 16) == NULL);
    CHECK(memmem(key, key_bytes, key->secret->lifted_x, 32) == NULL);
    CHECK_OK(run_with_key(it, SIGN_BATCH, key));
    CHECK_OK(verify_example(it));
    cross_key_free(key);
    CHECK(memory.block == NULL);

    memory.full = true;
    CHECK(cross_key_from_secret_with(&key, set, it->secret_key, set->secret_key_bytes, &options) ==
          CROSS_ERROR_MEMORY);
    CHECK(key == NULL);
    CHECK_OK(
        cross_key_from_public_with(&key, set, it->public_key, set->public_key_bytes, &options));
    cross_key_free(key);
}

static cross_status try_options(const example *it, cross_key_options options)
{
    cross_key *key = NULL;
    const cross_status status = cross_key_from_public_with(&key, it->set, it->public_key,
                                                           it->set->public_key_bytes, &options);
    CHECK((key != NULL) == (status == CROSS_OK));
    CHECK(!key || !options.backend || strcmp(key->backend->name, options.backend) == 0);
    cross_key_free(key);
    return status;
}

int main(void)
{
    for (size_t i = 0; i < CROSS_SET_COUNT; i += 3) {
        example it = make_example(cross_set_at(i));
        check_secret_memory(&it);
        for (size_t j = 0; cross_backend_at(j) != NULL; j++)
            CHECK_OK(try_options(&it, (cross_key_options){.backend = cross_backend_at(j)}));
        CHECK(try_options(&it, (cross_key_options){.backend = "avx3"}) == CROSS_ERROR_BACKEND);
        CHECK(try_options(&it, (cross_key_options){.threads = 2}) == CROSS_ERROR_ARGUMENT);
        CHECK(try_options(&it, (cross_key_options){.secret_alloc = take}) == CROSS_ERROR_ARGUMENT);
        free_example(&it);
    }
    puts(cross_backend_name());
    return 0;
}
