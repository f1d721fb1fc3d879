/* Key objects on a system that counts hashes, and whose memory, randomness and CPU can fail.
 *
 * Usage: keys [tall] */
#include "example.h"
#include "hash/backend.h"

static size_t allocations_left = SIZE_MAX, cache_bytes, draws_left = SIZE_MAX;
static size_t digests, faulty_digest;
static const cthash_backend *real;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
int __real_getentropy(void *bytes, size_t length);
const cthash_backend *__real_cthash_hashing(const engine_backend *backend);

void *__wrap_malloc(size_t size)
{
    return allocations_left-- == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    cache_bytes += count * size;
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

int __wrap_getentropy(void *bytes, size_t length)
{
    return draws_left-- == 0 ? -1 : __real_getentropy(bytes, length);
}

static void counted_digest(void *digest, const void *state, size_t words)
{
    real->keccak_digest(digest, state, words);
    if (++digests == faulty_digest)
        *(uint8_t *)digest ^= 1;
}

const cthash_backend *__wrap_cthash_hashing(const engine_backend *backend)
{
    static cthash_backend counting;
    real = __real_cthash_hashing(backend);
    counting = *real;
    counting.keccak_digest = counted_digest;
    return &counting;
}

/* Returns the hashing that it took to make the example's signature again. */
static size_t sign_again(const slhdsa_key *key, const example *it)
{
    static uint8_t signature[SLHDSA_MAX_SIGNATURE_BYTES];
    digests = 0;
    CHECK_OK(slhdsa_key_sign_with(key, signature, &it->message, it->randomness));
    CHECK(memcmp(signature, it->signature, it->set->signature_bytes) == 0);
    return digests;
}

/* The set has 22 layers, and 128 bytes of leaves in a tree. */
static void check_cache(const example *it)
{
    cache_bytes = 0;
    slhdsa_key *key = key_of(it, NULL);
    const size_t cold = sign_again(key, it);
    CHECK(cache_bytes == 0);
    CHECK(sign_again(key, it) == cold);
    CHECK(cache_bytes > 0 && cache_bytes <= SLHDSA_DEFAULT_CACHE_BYTES);
    CHECK(sign_again(key, it) < cold * 19 / 22);
    slhdsa_key_free(key);

    const size_t bounds[] = {SLHDSA_NO_CACHE, 128, 129, 9 * 129, 73 * 129};
    const size_t layers[] = {0, 0, 1, 2, 3};
    size_t one_layer = 0;
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++) {
        cache_bytes = 0;
        key = key_of(it, &(slhdsa_key_options){.cache_bytes = bounds[i]});
        CHECK_OK(slhdsa_key_warm(key));
        digests = 0;
        CHECK_OK(slhdsa_key_warm(key));
        CHECK(digests == 0 && cache_bytes <= bounds[i]);
        const size_t saved = cold - sign_again(key, it);
        one_layer = layers[i] == 1 ? saved : one_layer;
        CHECK(saved == layers[i] * one_layer && (saved > 0) == (layers[i] > 0));
        slhdsa_key_free(key);
    }
}

/* In an s set, each of the top two layers then costs a sixteenth of a tree. */
static void check_cache_of_tall_trees(void)
{
    example it = signed_example(slhdsa_set_by_name("SLH-DSA-SHAKE-128s"));
    slhdsa_key *key = key_of(&it, NULL);
    cache_bytes = 0;
    const size_t cold = sign_again(key, &it);
    CHECK(sign_again(key, &it) == cold);
    CHECK(sign_again(key, &it) < cold * 77 / 100);
    CHECK(cache_bytes == (size_t)(1 + 512) * 257);
    it.randomness[0] ^= 1;
    CHECK_OK(slhdsa_key_sign_with(key, it.signature, &it.message, it.randomness));
    CHECK_OK(verify_example(&it));
    slhdsa_key_free(key);
    free_example(&it);
}

static void check_faults(const example *it)
{
    example apart = *it;
    apart.signature = random_bytes(it->set->signature_bytes);
    slhdsa_key_options options = {.cache_bytes = SLHDSA_NO_CACHE};
    slhdsa_key *key = key_of(it, &options);
    const size_t last = sign_again(key, it);
    slhdsa_key_free(key);

    /* The last hashes are those of the signature's chains. */
    faulty_digest = last - 200;
    for (int checked = 1; checked >= 0; checked--) {
        memset(apart.signature, 0, it->set->signature_bytes);
        options.verify_after_sign = checked;
        digests = 0;
        CHECK(sign_example(&apart, &options) == (checked ? SLHDSA_ERROR_FAULT : SLHDSA_OK));
        CHECK((load_le64(apart.signature) == 0) == checked);
    }
    CHECK(verify_example(&apart) == SLHDSA_ERROR_SIGNATURE);

    /* What verifying cannot catch: a fault in a lower tree, whose wrong root the next layer signs.
     * The first hashes are those of the lowest tree's leaf 0, which is not the one that signs. */
    faulty_digest = 1;
    options.verify_after_sign = true;
    digests = 0;
    CHECK_OK(sign_example(&apart, &options));
    CHECK(memcmp(apart.signature, it->signature, it->set->signature_bytes) != 0);

    /* The top tree is the 22nd. A leaf takes 35 chains, and the end of T. */
    const size_t lanes = real->keccak->wide->lanes;
    faulty_digest = (size_t)21 * 8 / lanes * (35 * 16 + 1) + 1;
    options.verify_after_sign = false;
    digests = 0;
    CHECK(sign_example(&apart, &options) == SLHDSA_ERROR_KEY_MISMATCH);
    faulty_digest = 0;
    free(apart.signature);
}

static slhdsa_status use_a_key(const example *it)
{
    static uint8_t signature[SLHDSA_MAX_SIGNATURE_BYTES];
    const slhdsa_key_options options = {.masked = true, .cache_bytes = 200};
    slhdsa_key *key = NULL;
    slhdsa_status status =
        slhdsa_key_from_seed(&key, it->set, it->seed, it->set->seed_bytes, &options);
    CHECK((key == NULL) == (status != SLHDSA_OK));
    if (status == SLHDSA_OK)
        status = slhdsa_key_warm(key);
    if (status == SLHDSA_OK)
        status = slhdsa_key_sign(key, signature, &it->message);
    slhdsa_key_free(key);
    return status;
}

static void check_each_failure(const example *it, size_t *left, slhdsa_status expected)
{
    size_t failures = 0;
    for (slhdsa_status status = expected; status != SLHDSA_OK; failures++) {
        *left = failures;
        status = use_a_key(it);
        CHECK(status == (*left > failures ? expected : SLHDSA_OK));
    }
    CHECK(failures > 4);
    *left = SIZE_MAX;
}

static void *give_secret(void *context, size_t length)
{
    CHECK(length <= SLHDSA_MAX_SECRET_PART_BYTES);
    return (uint8_t *)context + 1;
}

static void take_secret_back(void *context, void *memory, size_t length)
{
    uint8_t *bytes = context;
    CHECK(memory == bytes + 1);
    for (size_t i = 1; i <= length; i++)
        CHECK(bytes[i] == 0);
    bytes[0]++;
}

static void check_secret_part(const example *it, bool masked)
{
    const slhdsa_set *set = it->set;
    uint8_t place[1 + SLHDSA_MAX_SECRET_PART_BYTES] = {0}, packed[SLHDSA_MAX_SECRET_KEY_BYTES];
    slhdsa_key_options options = {.secret_alloc = give_secret, .context = place, .masked = masked};
    slhdsa_key *key = NULL;
    CHECK(slhdsa_key_from_seed(&key, set, it->seed, set->seed_bytes, &options) ==
          SLHDSA_ERROR_ARGUMENT);
    options.secret_free = take_secret_back;
    CHECK_OK(slhdsa_key_from_seed(&key, set, it->seed, set->seed_bytes, &options));
    CHECK((memcmp(place + 1, it->seed, set->randomness_bytes) != 0) == masked);
    CHECK(memcmp(slhdsa_key_public(key), it->public_key, set->public_key_bytes) == 0);
    CHECK_OK(slhdsa_key_export(key, packed));
    CHECK(memcmp(packed, it->secret_key, set->secret_key_bytes) == 0);
    CHECK_OK(slhdsa_key_check(key));
    /* With masks, only the public nodes are left for the plain hash. */
    CHECK((sign_again(key, it) < 10000) == masked);
    slhdsa_key_free(key);
    CHECK(place[0] == 1);
}

static void check_packed(example *it)
{
    const slhdsa_set *set = it->set;
    uint8_t before[SLHDSA_MAX_SECRET_KEY_BYTES];
    for (size_t i = 0; i < 2; i++) {
        memcpy(before, it->secret_key, set->secret_key_bytes);
        CHECK_OK(slhdsa_generate(set, it->public_key, it->secret_key));
        for (size_t at = 0; at < set->secret_key_bytes; at += 8)
            CHECK(memcmp(before + at, it->secret_key + at, 8) != 0);
    }
    for (size_t i = 0; i < 2; i++) {
        const uint64_t r = load_le64(it->signature);
        CHECK_OK(
            slhdsa_sign(set, it->signature, &it->message, it->secret_key, set->secret_key_bytes));
        CHECK_OK(verify_example(it));
        CHECK(load_le64(it->signature) != r);
    }
    memcpy(before, it->secret_key, set->secret_key_bytes);
    draws_left = 0;
    CHECK(slhdsa_generate(set, it->public_key, it->secret_key) == SLHDSA_ERROR_RANDOMNESS);
    CHECK_OK(
        slhdsa_derive_keys(set, it->public_key, it->secret_key, it->secret_key, set->seed_bytes));
    CHECK(memcmp(before, it->secret_key, set->secret_key_bytes) == 0);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "tall") == 0) {
        check_cache_of_tall_trees();
        return 0;
    }
    example it = signed_example(slhdsa_set_by_name("SLH-DSA-SHAKE-128f"));
    check_cache(&it);
    check_faults(&it);
    check_each_failure(&it, &allocations_left, SLHDSA_ERROR_MEMORY);
    check_each_failure(&it, &draws_left, SLHDSA_ERROR_RANDOMNESS);
    check_secret_part(&it, false);
    check_secret_part(&it, true);
    check_packed(&it);
    free_example(&it);
    return 0;
}
