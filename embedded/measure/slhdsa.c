/* SLH-DSA. */
#include <slhdsa.h>
#include <string.h>

#include "board.h"
#include "scheme.h"

static const slhdsa_set *set;

bool choose_set(const char *name, sizes *size)
{
    set = slhdsa_set_by_name(name);
    if (set != NULL)
        *size = (sizes){set->seed_bytes, set->randomness_bytes, set->public_key_bytes,
                        set->signature_bytes};
    return set != NULL;
}

static void check(slhdsa_status status)
{
    require(status == SLHDSA_OK, slhdsa_status_text(status));
}

static void make_keys(void *argument)
{
    record *it = argument;
    check(slhdsa_derive_keys(set, it->public_key, it->seed, it->seed, set->seed_bytes));
}

static void sign(void *argument)
{
    record *it = argument;
    const slhdsa_message message = {.bytes = it->message, .length = it->message_length};
    check(slhdsa_sign_stream(set, write_signature, it, &message, it->seed, set->secret_key_bytes,
                             it->randomness));
}

static bool read_signature(void *argument, uint8_t *bytes, size_t length)
{
    record *it = argument;
    memcpy(bytes, flash_signature + it->position, length);
    it->position += length;
    return true;
}

static void verify(void *argument)
{
    record *it = argument;
    const slhdsa_message message = {.bytes = it->message, .length = it->message_length};
    check(slhdsa_verify_stream(set, read_signature, it, &message, it->public_key,
                               set->public_key_bytes));
}

void run_tasks(record *it)
{
    run_task("keygen", make_keys, it);
    run_task("sign", sign, it);
    run_task("verify", verify, it);
}
