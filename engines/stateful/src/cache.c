/* The cache as bytes:
 *
 *   "STFLTREE" || u32(version) || the slices, in the order of slice_at || HMAC-SHA-256 of all that
 *   slice = u64(number) || u32(leaves built) || waiting nodes || the complete nodes of each row,
 *           from the lowest */
#include "hash/secrets.h"
#include "hash/sha2.h"
#include "signer.h"

static const uint8_t header[] = {'S', 'T', 'F', 'L', 'T', 'R', 'E', 'E', 0, 0, 0, 1};
enum { SLICE_HEADER_BYTES = 12, TAG_BYTES = SHA2_256 };

/* What an export costs, in the units of `unsaved_work`: replacing a file takes about as long as
 * 25,000 of them, and each 5 bytes to tag and write take one more. */
enum { EXPORT_WORK = 25000, EXPORT_BYTES_PER_WORK = 5 };

static size_t stored_bytes(const slice *shape, uint32_t built, size_t n)
{
    size_t nodes = shape->low;
    for (unsigned height = shape->low; height <= shape->high; height++)
        nodes += built >> height;
    return SLICE_HEADER_BYTES + nodes * n;
}

/* The key of the tag also depends on all that gives the bytes their meaning. */
static NOINLINE void make_tag(const stateful_signer *signer, uint8_t *tag, const uint8_t *bytes,
                              size_t length)
{
    static const uint8_t label[] = "libstateful tree cache";
    const secret_key *key = &signer->key;
    uint8_t tag_key[TAG_BYTES], lows[STATEFUL_MAX_LEVELS] = {0};
    for (unsigned level = 0; level < key->params.levels; level++)
        lows[level] = (uint8_t)signer->levels[level].crowns[0].low;

    cthash_sha2 hash;
    cthash_sha2_init(&hash, key->backend, SHA2_256);
    cthash_sha2_update(&hash, label, sizeof label);
    cthash_sha2_update(&hash, (const uint8_t *)key->params.name, strlen(key->params.name) + 1);
    cthash_sha2_update(&hash, lows, key->params.levels);
    cthash_sha2_update(&hash, key->seed, key->params.seed_bytes);
    cthash_sha2_final(&hash, tag_key, sizeof tag_key);

    cthash_hmac_init(&hash, key->backend, SHA2_256, tag_key, sizeof tag_key);
    cthash_sha2_update(&hash, bytes, length);
    cthash_hmac_final(&hash, tag_key, sizeof tag_key, tag, TAG_BYTES);
}

static NOINLINE bool has_right_tag(const stateful_signer *signer, const uint8_t *bytes,
                                   size_t length)
{
    uint8_t tag[TAG_BYTES], difference = 0;
    make_tag(signer, tag, bytes, length);
    for (size_t i = 0; i < TAG_BYTES; i++)
        difference |= tag[i] ^ bytes[length + i];
    bool right = difference == 0;
    /* The caller is told as much. */
    ct_declassify(&right, sizeof right);
    return right;
}

size_t stateful_cache_bytes(const stateful_signer *signer)
{
    if (signer == NULL)
        return 0;
    size_t bytes = sizeof header + TAG_BYTES;
    for (size_t i = 0; i < slice_count(signer); i++) {
        const slice *s = slice_at(signer, i);
        bytes += stored_bytes(s, s->built, signer->key.params.n);
    }
    return bytes;
}

static uint8_t *write_slice(uint8_t *to, const slice *s, size_t n)
{
    store_be64(to, s->number);
    store_be32(to + 8, s->built);
    to += SLICE_HEADER_BYTES;
    /* Only the heights that are set in `built` have a node waiting. */
    memset(to, 0, s->low * n);
    for (unsigned height = 0; height < s->low; height++, to += n)
        if (s->built >> height & 1)
            memcpy(to, s->nodes + height * n, n);
    for (unsigned height = s->low; height <= s->high; height++) {
        memcpy(to, slice_node(s, n, height, 0), (s->built >> height) * n);
        to += (s->built >> height) * n;
    }
    return to;
}

static const uint8_t *read_slice(slice *s, const uint8_t *from, size_t n)
{
    s->number = load_be64(from);
    s->built = load_be32(from + 8);
    memcpy(s->nodes, from + SLICE_HEADER_BYTES, s->low * n);
    from += SLICE_HEADER_BYTES + s->low * n;
    for (unsigned height = s->low; height <= s->high; height++) {
        memcpy(slice_node(s, n, height, 0), from, (s->built >> height) * n);
        from += (s->built >> height) * n;
    }
    return from;
}

/* The tag implies this. It is checked too, so that memory safety does not rest on a secret. */
static bool slices_fit(const stateful_signer *signer, const uint8_t *bytes, size_t length)
{
    size_t offset = sizeof header;
    for (size_t i = 0; i < slice_count(signer); i++) {
        if (offset + SLICE_HEADER_BYTES > length)
            return false;
        const uint32_t built = load_be32(bytes + offset + 8);
        if (built > slice_leaves(slice_at(signer, i)))
            return false;
        offset += stored_bytes(slice_at(signer, i), built, signer->key.params.n);
    }
    return offset == length;
}

stateful_status stateful_cache_export(stateful_signer *signer, uint8_t *cache, size_t length)
{
    if (signer == NULL || cache == NULL || length != stateful_cache_bytes(signer))
        return STATEFUL_ERROR_ARGUMENT;
    memcpy(cache, header, sizeof header);
    uint8_t *to = cache + sizeof header;
    for (size_t i = 0; i < slice_count(signer); i++)
        to = write_slice(to, slice_at(signer, i), signer->key.params.n);
    make_tag(signer, to, cache, length - TAG_BYTES);
    cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
    /* A tag tells nothing of its key. */
    ct_declassify(to, TAG_BYTES);
    signer->unsaved_work = 0;
    return STATEFUL_OK;
}

stateful_status stateful_cache_import(stateful_signer *signer, const uint8_t *cache, size_t length)
{
    if (signer == NULL || (cache == NULL && length > 0))
        return STATEFUL_ERROR_ARGUMENT;
    if (length < sizeof header || memcmp(cache, header, sizeof header) != 0)
        return STATEFUL_ERROR_CACHE_VERSION;
    if (length < TAG_BYTES || !slices_fit(signer, cache, length - TAG_BYTES))
        return STATEFUL_ERROR_CACHE;
    const bool authentic = has_right_tag(signer, cache, length - TAG_BYTES);
    cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
    if (!authentic)
        return STATEFUL_ERROR_CACHE;

    const uint8_t *from = cache + sizeof header;
    for (size_t i = 0; i < slice_count(signer); i++)
        from = read_slice(slice_at(signer, i), from, signer->key.params.n);
    signer->unsaved_work = 0;
    return STATEFUL_OK;
}

bool stateful_cache_worth_storing(const stateful_signer *signer)
{
    return signer != NULL && signer->unsaved_work >
                                 EXPORT_WORK + stateful_cache_bytes(signer) / EXPORT_BYTES_PER_WORK;
}
