#include "names.h"
#include "xmss.h"

/* Type codes count from 1, through every shape of one hash and then those of the next. */

static const struct xmss_hash {
    const char *word;
    unsigned number; /* that follows the word in a name, if any does */
    stateful_hash hash;
    unsigned n;
    bool in_sp800_208;
} hashes[] = {
    {"SHA", 2, STATEFUL_SHA256, 32, true},       {"SHA", 2, STATEFUL_SHA512, 64, false},
    {"SHAKE", 0, STATEFUL_SHAKE128, 32, false},  {"SHAKE", 0, STATEFUL_SHAKE256, 64, false},
    {"SHA", 2, STATEFUL_SHA256, 24, true},       {"SHAKE", 256, STATEFUL_SHAKE256, 32, true},
    {"SHAKE", 256, STATEFUL_SHAKE256, 24, true},
};

static const struct xmss_shape {
    uint8_t height, layers;
} shapes[] = {{10, 1}, {16, 1}, {20, 1}, {20, 2}, {20, 4}, {40, 2},
              {40, 4}, {40, 8}, {60, 3}, {60, 6}, {60, 12}};

enum {
    HASHES = sizeof hashes / sizeof *hashes,
    XMSS_SHAPES = 3,
    XMSSMT_SHAPES = sizeof shapes / sizeof *shapes - XMSS_SHAPES,
};

typedef struct xmss_set {
    const struct xmss_hash *hash;
    const struct xmss_shape *shape;
} xmss_set;

static bool find_set(xmss_set *set, stateful_scheme scheme, uint32_t type)
{
    const bool single = scheme == STATEFUL_XMSS;
    const uint32_t count = single ? XMSS_SHAPES : XMSSMT_SHAPES;
    if (type < 1 || type > HASHES * count)
        return false;
    set->hash = &hashes[(type - 1) / count];
    set->shape = &shapes[(single ? 0 : XMSS_SHAPES) + (type - 1) % count];
    return true;
}

static void describe(stateful_params *params, stateful_scheme scheme, uint32_t type, xmss_set set)
{
    const unsigned n = set.hash->n, layers = set.shape->layers;
    *params = (stateful_params){.scheme = scheme,
                                .hash = set.hash->hash,
                                .n = n,
                                .levels = layers,
                                .type = type,
                                .in_sp800_208 = set.hash->in_sp800_208,
                                .signatures = UINT64_C(1) << set.shape->height,
                                .seed_bytes = 3 * n,
                                .public_key_bytes = 4 + 2 * n};
    unsigned layer = 0;
    do {
        params->heights[layer] = (uint8_t)(set.shape->height / layers);
        params->widths[layer] = XMSS_WIDTH;
    } while (++layer < layers);
    params->signature_bytes = xmss_layer_offset(params, layers);

    stateful_append(params->name, layers == 1 ? "XMSS-" : "XMSSMT-");
    stateful_append(params->name, set.hash->word);
    if (set.hash->number != 0)
        stateful_append_number(params->name, "", set.hash->number);
    stateful_append_number(params->name, "_", set.shape->height);
    if (layers > 1)
        stateful_append_number(params->name, "/", layers);
    stateful_append_number(params->name, "_", 8 * n);
}

static bool is_name_of(const char *text, xmss_set set)
{
    return stateful_take_word(&text, set.hash->word) &&
           (set.hash->number == 0 || stateful_take_this_number(&text, set.hash->number)) &&
           stateful_take_this_number(&text, set.shape->height) &&
           (set.shape->layers == 1 || stateful_take_this_number(&text, set.shape->layers)) &&
           stateful_take_this_number(&text, 8 * set.hash->n) && stateful_is_at_end(text);
}

stateful_status stateful_xmss_parse(stateful_params *params, stateful_scheme scheme,
                                    const char *text)
{
    stateful_take_word(&text, "XMSS");
    if (scheme == STATEFUL_XMSSMT && !stateful_take_word(&text, "MT"))
        stateful_take_word(&text, "XMSSMT");
    xmss_set set;
    for (uint32_t type = 1; find_set(&set, scheme, type); type++) {
        if (is_name_of(text, set)) {
            describe(params, scheme, type, set);
            return STATEFUL_OK;
        }
    }
    return scheme == STATEFUL_XMSS ? STATEFUL_ERROR_XMSS_NAME : STATEFUL_ERROR_XMSSMT_NAME;
}

stateful_status stateful_xmss_read_key(stateful_params *params, stateful_scheme scheme,
                                       const uint8_t *public_key, size_t length)
{
    xmss_set set;
    if (length < 4)
        return STATEFUL_ERROR_KEY_LENGTH;
    const uint32_t type = load_be32(public_key);
    if (!find_set(&set, scheme, type))
        return STATEFUL_ERROR_KEY_TYPE;
    describe(params, scheme, type, set);
    return length == params->public_key_bytes ? STATEFUL_OK : STATEFUL_ERROR_KEY_LENGTH;
}

stateful_status stateful_xmss_inspect(stateful_key_info *info, stateful_scheme scheme,
                                      const uint8_t *public_key, size_t length)
{
    stateful_params params;
    const stateful_status status = stateful_xmss_read_key(&params, scheme, public_key, length);
    if (status != STATEFUL_OK)
        return status;
    *info = (stateful_key_info){.hash = params.hash,
                                .n = params.n,
                                .levels = params.levels,
                                .max_signature_bytes = params.signature_bytes};
    stateful_append(info->name, params.name);
    return STATEFUL_OK;
}
