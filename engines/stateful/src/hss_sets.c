#include "hss.h"
#include "names.h"

_Static_assert(sizeof "SHAKE256-192:" + HSS_MAX_LEVELS * sizeof "H25/W8" <= STATEFUL_MAX_NAME_BYTES,
               "the longest name must fit");

size_t stateful_hss_level_offset(const stateful_params *params, unsigned level)
{
    size_t offset = 4;
    for (unsigned above = 0; above < level; above++)
        offset += lms_signature_bytes(params->n, params->heights[above], params->widths[above]) +
                  lms_key_bytes(params->n);
    return offset;
}

/* Fills in all that follows from the hash and the levels. */
static void complete(stateful_params *params)
{
    const size_t hash = lms_hash_index(params->hash, params->n);
    if (hash != 0) {
        stateful_append(params->name, stateful_lms_hashes[hash].name);
        stateful_append(params->name, ":");
    }
    for (unsigned level = 0; level < params->levels; level++) {
        stateful_append_number(params->name, level == 0 ? "H" : ",H", params->heights[level]);
        stateful_append_number(params->name, "/W", params->widths[level]);
    }
    const unsigned height = height_between(params, 0, params->levels);
    params->in_sp800_208 = true;
    params->signatures = height < 64 ? UINT64_C(1) << height : UINT64_MAX;
    params->seed_bytes = params->n + LMS_NAME_BYTES;
    params->public_key_bytes = 4 + lms_key_bytes(params->n);
    params->signature_bytes =
        stateful_hss_level_offset(params, params->levels) - lms_key_bytes(params->n);
}

/* Takes the name of a hash, if one is next. It must be the same as any before it. */
static stateful_status take_hash(const char **text, stateful_params *params)
{
    if (!stateful_take_word(text, "LMS"))
        stateful_take_word(text, "LMOTS");
    const bool shake = stateful_take_word(text, "SHAKE");
    if (!shake && !stateful_take_word(text, "SHA"))
        return STATEFUL_OK;
    const bool is_256 =
        stateful_take_this_number(text, 256) ||
        (!shake && stateful_take_this_number(text, 2) && stateful_take_this_number(text, 256));

    unsigned bits = 256, n = 0;
    if (stateful_take_word(text, "M") || stateful_take_word(text, "N"))
        bits = stateful_take_number(text, &n) ? 8 * n : 0;
    else if (stateful_take_number(text, &bits) && !is_256)
        return STATEFUL_ERROR_HSS_HASH;
    if ((bits != 192 && bits != 256) || !(is_256 || shake))
        return STATEFUL_ERROR_HSS_HASH;

    const stateful_hash hash = shake ? STATEFUL_SHAKE256 : STATEFUL_SHA256;
    if (params->n != 0 && (params->hash != hash || params->n != bits / 8))
        return STATEFUL_ERROR_HSS_HASH;
    params->hash = hash;
    params->n = bits / 8;
    return STATEFUL_OK;
}

static stateful_status take_level(const char **text, stateful_params *params)
{
    unsigned height = 0, width = 0;
    stateful_status status = take_hash(text, params);
    if (status != STATEFUL_OK)
        return status;
    if (!stateful_take_word(text, "H") || !stateful_take_number(text, &height)) {
        const bool names_a_hash = params->n == 0 && strchr(*text, ':') != NULL;
        return names_a_hash ? STATEFUL_ERROR_HSS_HASH : STATEFUL_ERROR_HSS_SYNTAX;
    }
    if (params->n == 0) {
        params->hash = stateful_lms_hashes[0].hash;
        params->n = stateful_lms_hashes[0].n;
    }
    status = take_hash(text, params);
    if (status != STATEFUL_OK)
        return status;
    if (!stateful_take_word(text, "W") || !stateful_take_number(text, &width))
        return STATEFUL_ERROR_HSS_SYNTAX;

    if (height == 0 || height > MAX_HEIGHT || height % 5 != 0)
        return STATEFUL_ERROR_HSS_HEIGHT;
    if (width != 1 && width != 2 && width != 4 && width != 8)
        return STATEFUL_ERROR_HSS_WIDTH;
    if (params->levels == HSS_MAX_LEVELS)
        return STATEFUL_ERROR_HSS_LEVELS;
    params->heights[params->levels] = (uint8_t)height;
    params->widths[params->levels++] = (uint8_t)width;
    return STATEFUL_OK;
}

stateful_status stateful_hss_parse(stateful_params *params, stateful_scheme scheme,
                                   const char *text)
{
    stateful_params parsed = {.scheme = scheme};
    stateful_take_word(&text, "HSS");
    do {
        const stateful_status status = take_level(&text, &parsed);
        if (status != STATEFUL_OK)
            return status;
    } while (!stateful_is_at_end(text));
    complete(&parsed);
    *params = parsed;
    return STATEFUL_OK;
}

stateful_status stateful_hss_inspect(stateful_key_info *info, stateful_scheme scheme,
                                     const uint8_t *public_key, size_t length)
{
    tree top;
    const stateful_status status = stateful_hss_read_key(&top, public_key, length);
    if (status != STATEFUL_OK)
        return status;
    stateful_params alone = {.scheme = scheme,
                             .hash = top.hash,
                             .n = top.n,
                             .levels = 1,
                             .heights = {(uint8_t)top.height},
                             .widths = {(uint8_t)top.width}};
    complete(&alone);

    const unsigned levels = (unsigned)load_be32(public_key);
    const size_t longest_level = lms_key_bytes(top.n) + lms_signature_bytes(top.n, MAX_HEIGHT, 1);
    *info = (stateful_key_info){.hash = top.hash, .n = top.n, .levels = levels};
    info->max_signature_bytes = alone.signature_bytes + (levels - 1) * longest_level;
    stateful_append(info->name, alone.name);
    return STATEFUL_OK;
}
