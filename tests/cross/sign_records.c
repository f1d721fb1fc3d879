/* Signs records from standard input, so that one test can drive any CPU, compiler or back end.
 *
 * Usage: sign_records SET packed|prepared|batched|threaded|streamed
 * In:  secret key, randomness, message length (two bytes, low first), message.
 * Out: public key, signature. The exit status is not 0 if a signature does not verify. */
#include <stdbool.h>
#include <string.h>

#include "check.h"

enum { MAX_RECORDS = 100, MAX_MESSAGE_BYTES = 4096 };

typedef struct record {
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    uint8_t message[MAX_MESSAGE_BYTES];
    uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
    size_t length;
    cross_key *key;
} record;

static const cross_set *set;
static record records[MAX_RECORDS];

static void read_exactly(uint8_t *buffer, size_t length)
{
    CHECK(fread(buffer, 1, length, stdin) == length);
}

static bool read_record(record *it, const cross_key_options *options)
{
    uint8_t prefix[2];
    if (fread(it->secret_key, set->secret_key_bytes, 1, stdin) != 1)
        return false;
    read_exactly(it->randomness, set->randomness_bytes);
    read_exactly(prefix, sizeof prefix);
    it->length = prefix[0] | (size_t)prefix[1] << 8;
    CHECK(it->length <= MAX_MESSAGE_BYTES);
    read_exactly(it->message, it->length);

    digest_of(set, it->digest, it->message, it->length);
    CHECK_OK(cross_derive_public_key(set, it->public_key, it->secret_key, set->secret_key_bytes));
    if (options != NULL)
        CHECK_OK(cross_key_from_secret_with(&it->key, set, it->secret_key, set->secret_key_bytes,
                                            options));
    return true;
}

static void sign_packed(record *it)
{
    CHECK_OK(cross_sign(set, it->signature, it->message, it->length, it->secret_key,
                        set->secret_key_bytes, it->randomness));
    CHECK_OK(cross_verify(set, it->signature, set->signature_bytes, it->message, it->length,
                          it->public_key, set->public_key_bytes));
}

static void sign_prepared(record *it)
{
    cross_prepared *prepared = NULL;
    CHECK_OK(cross_prepared_new(&prepared, it->key));
    CHECK_OK(cross_prepare_from(prepared, it->randomness));
    CHECK_OK(cross_finish(prepared, it->signature, it->digest));
    cross_prepared_free(prepared);
}

static void sign_threaded(record *it)
{
    CHECK_OK(cross_sign_digest(it->key, it->signature, it->digest, it->randomness));
    CHECK_OK(cross_verify_digest(it->key, it->signature, set->signature_bytes, it->digest));
}

/* Records take turns with the least memory and the most, and with and without a stored matrix. */
static void sign_streamed(record *it)
{
    static uint8_t memory[STREAM_MEMORY_BYTES], matrix[STREAM_MEMORY_BYTES];
    const bool odd = (it - records) % 2;
    const size_t length = odd ? sizeof memory : cross_stream_memory_bytes(set, CROSS_STREAM_SIGN);
    uint8_t *end = it->signature;
    memset(it->public_key, 0, sizeof it->public_key);
    CHECK_OK(cross_derive_public_key_stream(set, it->public_key, it->secret_key,
                                            set->secret_key_bytes, memory, length));
    CHECK_OK(cross_sign_stream(set, append, &end, it->digest, it->secret_key, set->secret_key_bytes,
                               it->randomness, memory, length));
    if (odd)
        CHECK_OK(cross_expand_matrix(set, matrix, it->public_key, set->public_key_bytes));
    const cross_stored_key key = {set, it->public_key, set->public_key_bytes, odd ? matrix : NULL,
                                  cross_matrix_bytes(set)};
    const cross_source source = {read_memory, it->signature, (size_t)(end - it->signature)};
    CHECK_OK(cross_verify_stream(&key, &source, it->digest, memory, length));
}

static void sign_batched(size_t count)
{
    cross_sign_item signing[MAX_RECORDS];
    cross_verify_item verifying[MAX_RECORDS];
    for (size_t i = 0; i < count; i++) {
        record *it = &records[i];
        signing[i] = (cross_sign_item){it->key, it->signature, it->digest, it->randomness, 0};
        verifying[i] =
            (cross_verify_item){it->key, it->signature, set->signature_bytes, it->digest, 0};
    }
    CHECK_OK(cross_sign_batch(signing, count));
    CHECK_OK(cross_verify_batch(verifying, count));
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    set = cross_set_by_name(argv[1]);
    CHECK(set != NULL);
    const bool packed = strcmp(argv[2], "packed") == 0;
    const bool prepared = strcmp(argv[2], "prepared") == 0;
    const bool batched = strcmp(argv[2], "batched") == 0;
    const bool threaded = strcmp(argv[2], "threaded") == 0;
    const bool streamed = strcmp(argv[2], "streamed") == 0;
    CHECK(packed || prepared || batched || threaded || streamed);

    const cross_key_options options = {.threads = threaded ? 2 : 1, .parallel_for = run_in_threads};
    size_t count = 0;
    while (count < MAX_RECORDS &&
           read_record(&records[count], packed || streamed ? NULL : &options))
        count++;
    if (batched)
        sign_batched(count);
    for (record *it = records; it < records + count; it++) {
        if (streamed)
            sign_streamed(it);
        else if (!batched)
            (packed ? sign_packed : prepared ? sign_prepared : sign_threaded)(it);
        CHECK(fwrite(it->public_key, set->public_key_bytes, 1, stdout) == 1);
        CHECK(fwrite(it->signature, set->signature_bytes, 1, stdout) == 1);
        cross_key_free(it->key);
    }
    return 0;
}
