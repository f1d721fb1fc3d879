/* Every kind of bad input is refused, in buffers of exactly the stated size.
 * Usage: bad_input STRIDE. Of the bytes between a signature's fields, one in STRIDE is changed. */
#include "example.h"

static blob copy_of(const uint8_t *bytes, size_t available, size_t length)
{
    const blob copy = {calloc(length > 0 ? length : 1, 1), length};
    CHECK(copy.bytes != NULL);
    memcpy(copy.bytes, bytes, length < available ? length : available);
    return copy;
}

/* A source that holds its reader to the promises in stateful.h. */
typedef struct strict_source {
    blob data;
    uint8_t *was_read;
    size_t *reads_left;
} strict_source;

static bool read_strictly(void *context, size_t offset, uint8_t *bytes, size_t length)
{
    const strict_source *source = context;
    CHECK(length <= 64 && offset + length <= source->data.length);
    for (size_t i = offset; i < offset + length; i++)
        CHECK(source->was_read[i]++ == 0);
    memcpy(bytes, source->data.bytes + offset, length);
    return (*source->reads_left)-- > 0;
}

static stateful_status stream(blob signature, blob message, blob key, size_t good_reads)
{
    strict_source parts[] = {{signature, calloc(signature.length + 1, 1), &good_reads},
                             {message, calloc(message.length + 1, 1), &good_reads}};
    const stateful_status status = stateful_hss_verify_stream(
        &(stateful_source){read_strictly, &parts[0], signature.length},
        &(stateful_source){read_strictly, &parts[1], message.length}, key.bytes, key.length);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        CHECK(status != STATEFUL_OK || memchr(parts[i].was_read, 0, parts[i].data.length) == NULL);
        free(parts[i].was_read);
    }
    return status;
}

enum { SIGNATURE, MESSAGE, KEY, PARTS };

static stateful_status verdict(stateful_scheme scheme, const blob parts[PARTS])
{
    const stateful_status status = stateful_verify(
        scheme, parts[SIGNATURE].bytes, parts[SIGNATURE].length, parts[MESSAGE].bytes,
        parts[MESSAGE].length, parts[KEY].bytes, parts[KEY].length);
    if (scheme == STATEFUL_HSS)
        CHECK(stream(parts[SIGNATURE], parts[MESSAGE], parts[KEY], SIZE_MAX) == status);
    return status;
}

/* Indexes and type codes are small numbers, so each of their bytes is at or near a zero. */
static bool is_near_a_field(blob part, size_t at)
{
    const size_t first = at < 3 ? 0 : at - 3;
    return at < 8 || at + 1 >= part.length || memchr(part.bytes + first, 0, at - first + 1) != NULL;
}

static void check_part(stateful_scheme scheme, blob parts[PARTS], size_t which, size_t stride)
{
    static const stateful_status wrong_length[PARTS] = {
        STATEFUL_ERROR_SIGNATURE_LENGTH, STATEFUL_ERROR_SIGNATURE, STATEFUL_ERROR_KEY_LENGTH};
    const blob whole = parts[which];
    for (size_t at = 0; at < whole.length + 2; at++) {
        if (at % stride != 0 && !is_near_a_field(whole, at))
            continue;
        parts[which] = copy_of(whole.bytes, whole.length, at);
        CHECK(verdict(scheme, parts) == (at == whole.length ? STATEFUL_OK : wrong_length[which]));
        free(parts[which].bytes);
        parts[which] = whole;
        if (at < whole.length) {
            const uint8_t bit = (uint8_t)(1 << next_random() % 8);
            whole.bytes[at] ^= bit;
            CHECK(verdict(scheme, parts) != STATEFUL_OK);
            whole.bytes[at] ^= bit;
        }
    }
}

static void check_verifier(const char *name, size_t stride)
{
    example it = make_example(name, NULL);
    const stateful_scheme scheme = it.params.scheme;
    sign_example(&it, 21);
    blob parts[PARTS] = {{it.signature, it.params.signature_bytes},
                         {it.message, sizeof it.message},
                         {it.public_key, it.params.public_key_bytes}};
    check_part(scheme, parts, SIGNATURE, stride);
    check_part(scheme, parts, MESSAGE, 16);
    check_part(scheme, parts, KEY, 1);
    for (int other = STATEFUL_HSS; other <= STATEFUL_XMSSMT; other++)
        CHECK((verdict((stateful_scheme)other, parts) == STATEFUL_OK) == (other == (int)scheme));
    free_example(&it);
}

static void check_each_failed_read(void)
{
    example it = make_example("SHA256-192:H5/W2,H5/W2", NULL);
    sign_example(&it, 0);
    size_t good_reads = 0;
    stateful_status status = STATEFUL_ERROR_READ;
    for (; status == STATEFUL_ERROR_READ; good_reads++)
        status = stream((blob){it.signature, it.params.signature_bytes},
                        (blob){it.message, sizeof it.message},
                        (blob){it.public_key, it.params.public_key_bytes}, good_reads);
    CHECK(status == STATEFUL_OK && good_reads > it.params.signature_bytes / 64);
    free_example(&it);
}

static void check_foreign_cache(const example *it, const stateful_options *options, blob cache)
{
    stateful_signer *signer = new_signer(it, options);
    CHECK(stateful_cache_import(signer, cache.bytes, cache.length) == STATEFUL_ERROR_CACHE);
    stateful_signer_free(signer);
}

static void check_caches(void)
{
    enum { HEADER_BYTES = 12 };
    const stateful_options options = {.cached_height = 1};
    example it = make_example("H5/W1,H5/W1", &options);
    sign_example(&it, 41);
    const blob cache = export_cache(it.signer);
    sign_example(&it, 100);
    const blob before = export_cache(it.signer);
    for (size_t at = 0; at <= cache.length; at++) {
        const stateful_status refusal =
            at < HEADER_BYTES ? STATEFUL_ERROR_CACHE_VERSION : STATEFUL_ERROR_CACHE;
        const blob resized = copy_of(cache.bytes, cache.length, at + (at == cache.length));
        CHECK(stateful_cache_import(it.signer, resized.bytes, resized.length) == refusal);
        free(resized.bytes);
        if (at < cache.length) {
            const uint8_t bit = (uint8_t)(1 << next_random() % 8);
            cache.bytes[at] ^= bit;
            CHECK(stateful_cache_import(it.signer, cache.bytes, cache.length) == refusal);
            cache.bytes[at] ^= bit;
        }
    }
    const blob after = export_cache(it.signer);
    CHECK(after.length == before.length && memcmp(after.bytes, before.bytes, after.length) == 0);
    CHECK(stateful_cache_export(it.signer, after.bytes, after.length - 1) ==
          STATEFUL_ERROR_ARGUMENT);
    CHECK_OK(stateful_cache_import(it.signer, cache.bytes, cache.length));

    check_foreign_cache(&it, NULL, cache);
    for (size_t i = 0; i < it.params.seed_bytes; i++) {
        it.seed[i] ^= 1;
        check_foreign_cache(&it, &options, cache);
        it.seed[i] ^= 1;
    }
    it.params = set_named("H5/W1,H5/W2");
    check_foreign_cache(&it, &options, cache);
    free(cache.bytes);
    free(before.bytes);
    free(after.bytes);
    free_example(&it);
}

/* Whatever is accepted has a name that gives the same set again. */
static void check_random_names(void)
{
    static const char *const pieces[] = {"H5/W4,", "H25W8",       "H", "W",   "SHA", "SHAKE",
                                         "256",    "-192:",       "_", "LMS", "M24", "XMSS",
                                         "MT",     "SHA2",        "/", "10_", "20/", "4_256",
                                         "\xef",   "99999999999", "0"};
    unsigned accepted = 0;
    for (unsigned i = 0; i < 30000; i++) {
        char text[160] = "";
        for (uint64_t count = next_random() % 12, length = 0; count > 0; count--)
            length += (size_t)snprintf(text + length, sizeof text - length, "%s",
                                       pieces[next_random() % (i % 5 ? COUNT_OF(pieces) : 2)]);
        const blob exact = copy_of((uint8_t *)text, sizeof text, strlen(text) + 1);
        stateful_params params;
        if (stateful_params_parse(&params, (stateful_scheme)(i % 3), (char *)exact.bytes) ==
            STATEFUL_OK) {
            CHECK(set_named(params.name).signature_bytes == params.signature_bytes);
            accepted++;
        }
        free(exact.bytes);
    }
    CHECK(accepted > 100);
}

static uint8_t secure_memory[1 + STATEFUL_MAX_SEED_BYTES];

static void *secure_alloc(void *context, size_t length)
{
    size_t *in_use = context;
    if (*in_use != 0)
        return NULL;
    *in_use = length;
    return secure_memory + 1;
}

static void secure_free(void *context, void *memory, size_t length)
{
    static const uint8_t zeros[sizeof secure_memory];
    CHECK(memory == secure_memory + 1 && length == *(size_t *)context);
    CHECK(memcmp(secure_memory, zeros, sizeof zeros) == 0);
    *(size_t *)context = 0;
}

static stateful_status refusal_of(const example *it, size_t seed_length, stateful_options options)
{
    stateful_signer *signer = it->signer;
    const stateful_status status =
        stateful_signer_new(&signer, &it->params, it->seed, seed_length, &options);
    CHECK(signer == NULL);
    return status;
}

static void check_signer_arguments(void)
{
    size_t in_use = 0;
    const stateful_options secure = {
        .secret_alloc = secure_alloc, .secret_free = secure_free, .context = &in_use};
    example it = make_example("H5/W1", &secure);
    const size_t length = it.params.seed_bytes;
    CHECK(memcmp(secure_memory + 1, it.seed, length) == 0);
    CHECK(refusal_of(&it, length, secure) == STATEFUL_ERROR_MEMORY);
    CHECK(refusal_of(&it, length - 1, secure) == STATEFUL_ERROR_SEED_LENGTH);
    CHECK(refusal_of(&it, length + 1, secure) == STATEFUL_ERROR_SEED_LENGTH);
    CHECK(refusal_of(&it, length, (stateful_options){.backend = "sse"}) == STATEFUL_ERROR_BACKEND);
    const stateful_options bad[] = {
        {.cached_height = 16}, {.threads = 2}, {.secret_alloc = secure_alloc}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK(refusal_of(&it, length, bad[i]) == STATEFUL_ERROR_ARGUMENT);
    example edited = it;
    edited.params.signature_bytes--;
    CHECK(refusal_of(&edited, length, secure) == STATEFUL_ERROR_ARGUMENT);
    memset(edited.params.name, 'H', sizeof edited.params.name);
    CHECK(refusal_of(&edited, length, secure) == STATEFUL_ERROR_ARGUMENT);

    CHECK_OK(stateful_hazardous_sign_at(it.signer, 31, it.signature, NULL, 0));
    CHECK(stateful_prepare(it.signer, 32) == STATEFUL_ERROR_INDEX);
    CHECK(stateful_hazardous_sign_at(it.signer, 32, it.signature, NULL, 0) == STATEFUL_ERROR_INDEX);
    CHECK_OK(stateful_verify(STATEFUL_HSS, it.signature, it.params.signature_bytes, NULL, 0,
                             it.public_key, it.params.public_key_bytes));
    free_example(&it);
    CHECK(in_use == 0);
}

static void check_missing_arguments(void)
{
    example it = make_example("H5/W1", NULL);
    uint8_t *some = it.signature;
    stateful_signer *made = NULL;
    stateful_key_info info;
    const stateful_source source = {read_strictly, NULL, 0}, unreadable = {NULL, NULL, 0};
    const stateful_scheme no_scheme = (stateful_scheme)3; /* NOLINT(*EnumCastOutOfRange) */
    const stateful_status statuses[] = {
        stateful_params_parse(NULL, STATEFUL_HSS, "H5/W1"),
        stateful_params_parse(&it.params, STATEFUL_HSS, NULL),
        stateful_params_parse(&it.params, no_scheme, "H5/W1"),
        stateful_inspect_public_key(NULL, STATEFUL_HSS, some, 60),
        stateful_inspect_public_key(&info, STATEFUL_HSS, NULL, 60),
        stateful_inspect_public_key(&info, no_scheme, some, 60),
        stateful_verify(no_scheme, some, 1, some, 1, some, 1),
        stateful_verify(STATEFUL_XMSS, NULL, 1, some, 1, some, 1),
        stateful_verify(STATEFUL_XMSS, some, 1, NULL, 1, some, 1),
        stateful_verify(STATEFUL_XMSS, some, 1, some, 1, NULL, 1),
        stateful_hss_verify_stream(NULL, &source, some, 60),
        stateful_hss_verify_stream(&source, NULL, some, 60),
        stateful_hss_verify_stream(&unreadable, &source, some, 60),
        stateful_hss_verify_stream(&source, &unreadable, some, 60),
        stateful_hss_verify_stream(&source, &source, NULL, 60),
        stateful_signer_new(NULL, &it.params, some, 48, NULL),
        stateful_signer_new(&made, NULL, some, 48, NULL),
        stateful_signer_new(&made, &it.params, NULL, 48, NULL),
        stateful_public_key(NULL, some),
        stateful_public_key(it.signer, NULL),
        stateful_prepare(NULL, 0),
        stateful_hazardous_sign_at(NULL, 0, some, NULL, 0),
        stateful_hazardous_sign_at(it.signer, 0, NULL, NULL, 0),
        stateful_hazardous_sign_at(it.signer, 0, some, NULL, 1),
        stateful_cache_export(NULL, some, 0),
        stateful_cache_export(it.signer, NULL, stateful_cache_bytes(it.signer)),
        stateful_cache_import(NULL, some, 1),
        stateful_cache_import(it.signer, NULL, 1),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        CHECK(statuses[i] == STATEFUL_ERROR_ARGUMENT);
    CHECK(stateful_cache_bytes(NULL) == 0 && !stateful_cache_worth_storing(NULL));
    stateful_signer_free(NULL);
    free_example(&it);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    const size_t stride = strtoul(argv[1], NULL, 10);
    check_verifier("H5/W2,H5/W1", stride);
    check_verifier("SHAKE256-192:H5/W2", stride);
    check_verifier("XMSSMT-SHA2_20/4_192", stride);
    check_each_failed_read();
    check_caches();
    check_random_names();
    check_signer_arguments();
    check_missing_arguments();
    return 0;
}
