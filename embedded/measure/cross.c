/* CROSS. Each task's memory is on its stack, with exactly the length that it needs. */
#include <cross.h>
#include <string.h>

#include "board.h"
#include "scheme.h"

static const cross_set *set;

bool choose_set(const char *name, sizes *size)
{
    set = cross_set_by_name(name);
    if (set != NULL)
        *size = (sizes){set->secret_key_bytes, set->randomness_bytes, set->public_key_bytes,
                        set->signature_bytes};
    return set != NULL;
}

static void check(cross_status status)
{
    require(status == CROSS_OK, cross_status_text(status));
}

__attribute__((noinline)) static void digest_message(uint8_t *digest, const record *it)
{
    cross_message message;
    cross_message_init(&message, set);
    cross_message_update(&message, it->message, it->message_length);
    cross_message_digest(&message, digest);
}

static void make_keys(void *argument)
{
    record *it = argument;
    uint8_t memory[cross_stream_memory_bytes(set, CROSS_STREAM_SIGN)];
    check(cross_derive_public_key_stream(set, it->public_key, it->seed, set->secret_key_bytes,
                                         memory, sizeof memory));
}

static void sign_as(record *it, cross_stream_task task)
{
    uint8_t memory[cross_stream_memory_bytes(set, task)];
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_message(digest, it);
    check(cross_sign_stream(set, write_signature, it, digest, it->seed, set->secret_key_bytes,
                            it->randomness, memory, sizeof memory));
}

static bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(bytes, flash_signature + offset, length);
    return true;
}

static void verify_as(const record *it, cross_stream_task task, const uint8_t *matrix)
{
    const cross_stored_key key = {set, it->public_key, set->public_key_bytes, matrix,
                                  cross_matrix_bytes(set)};
    const cross_source signature = {read_signature, NULL, set->signature_bytes};
    uint8_t memory[cross_stream_memory_bytes(set, task)];
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_message(digest, it);
    check(cross_verify_stream(&key, &signature, digest, memory, sizeof memory));
}

static void sign(void *it)
{
    sign_as(it, CROSS_STREAM_SIGN);
}

static void sign_faster(void *it)
{
    sign_as(it, CROSS_STREAM_SIGN_FASTER);
}

static void verify(void *it)
{
    verify_as(it, CROSS_STREAM_VERIFY, NULL);
}

static void verify_expanded(void *it)
{
    verify_as(it, CROSS_STREAM_VERIFY_EXPANDED, flash_key);
}

/* Each way to sign is followed by a way to verify. */
void run_tasks(record *it)
{
    run_task("keygen", make_keys, it);
    run_task("sign-faster", sign_faster, it);
    check(cross_expand_matrix(set, flash_key, it->public_key, set->public_key_bytes));
    run_task("verify-expanded", verify_expanded, it);
    memset(flash_signature, 0, set->signature_bytes);
    run_task("sign", sign, it);
    run_task("verify", verify, it);
}
