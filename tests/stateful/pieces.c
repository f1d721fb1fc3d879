/* Messages that come in pieces, signing in two steps, and reports of progress. */
#include "example.h"

typedef struct feeder {
    const example *it;
    size_t offset, step;
    size_t fail_at; /* an offset */
} feeder;

static bool next(void *context, const uint8_t **piece, size_t *length)
{
    feeder *f = context;
    const size_t left = sizeof f->it->message - f->offset;
    if (f->offset >= f->fail_at)
        return false;
    *piece = f->it->message + f->offset;
    *length = left < f->step ? left : f->step;
    f->offset += *length;
    return true;
}

#define READER(it, step, fail_at) (&(stateful_reader){next, &(feeder){it, 0, step, fail_at}})

static stateful_status verify_by(const example *it, const stateful_reader *reader)
{
    return stateful_verify_pieces(it->params.scheme, it->signature, it->params.signature_bytes,
                                  reader, it->public_key, it->params.public_key_bytes);
}

static void check_pieces(const char *name, uint64_t index)
{
    example it = make_example(name, NULL);
    const size_t length = it.params.signature_bytes;
    stateful_message_hash hash;
    uint8_t *second = malloc(length);
    sign_example(&it, index);
    for (size_t step = 1; step <= sizeof it.message; step += 23) {
        CHECK_OK(stateful_hash_message(it.signer, index, &hash, READER(&it, step, SIZE_MAX)));
        CHECK_OK(stateful_hazardous_sign_hash_at(it.signer, index, second, &hash, it.public_key));
        CHECK(memcmp(second, it.signature, length) == 0);
        CHECK_OK(verify_by(&it, READER(&it, step, SIZE_MAX)));
    }
    for (size_t fail_at = 0; fail_at <= sizeof it.message; fail_at += 35) {
        CHECK(verify_by(&it, READER(&it, 7, fail_at)) == STATEFUL_ERROR_READ);
        CHECK(stateful_hash_message(it.signer, index, &hash, READER(&it, 7, fail_at)) ==
              STATEFUL_ERROR_READ);
    }
    it.message[sizeof it.message - 1] ^= 1;
    CHECK(verify_by(&it, READER(&it, 7, SIZE_MAX)) == STATEFUL_ERROR_SIGNATURE);
    CHECK(verify_by(&it, NULL) == STATEFUL_ERROR_ARGUMENT);
    CHECK(stateful_hazardous_sign_hash_at(it.signer, it.params.signatures, second, &hash,
                                          it.public_key) == STATEFUL_ERROR_INDEX);

    it.public_key[it.params.public_key_bytes - 1] ^= 1;
    CHECK(stateful_hazardous_sign_hash_at(it.signer, index, second, &hash, it.public_key) ==
          STATEFUL_ERROR_SIGNATURE);
    CHECK(second[0] == 0 && memcmp(second, second + 1, length - 1) == 0);
    free(second);
    free_example(&it);
}

typedef struct reports {
    uint64_t count, done;
} reports;

static void note(void *context, uint64_t done, uint64_t total)
{
    reports *seen = context;
    CHECK(done > seen->done && done <= total && total == 1024);
    *seen = (reports){seen->count + 1, done};
}

static void in_turn(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    (void)context;
    while (count-- > 0)
        task(argument, count);
}

static void check_progress(stateful_options options)
{
    example it = make_example("H10/W1", &options);
    stateful_signer *watched = new_signer(&it, &options);
    uint8_t public_key[STATEFUL_MAX_PUBLIC_KEY_BYTES];
    reports seen = {0};
    stateful_signer_watch(watched, note, &seen);
    CHECK_OK(stateful_public_key(watched, public_key));
    CHECK(seen.count > 1 && seen.done == 1024);
    CHECK(memcmp(public_key, it.public_key, it.params.public_key_bytes) == 0);
    stateful_signer_free(watched);
    free_example(&it);
}

int main(void)
{
    check_pieces("H5/W4", 3);
    check_pieces("SHAKE256-192:H5/W2,H5/W1,H5/W2", 1057);
    check_pieces("XMSSMT-SHA2_20/4_256", 70000);
    check_pieces("XMSSMT-SHAKE_20/4_512", 1);
    check_progress((stateful_options){0});
    check_progress((stateful_options){.cached_height = 1, .threads = 3, .parallel_for = in_turn});
    return 0;
}
