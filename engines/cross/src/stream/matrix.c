/* A key's matrices, stored ahead of time or expanded for one call.
 *
 * Stored, they are: the format, the set's t in two bytes with the low one first, its shape,
 * seed_pk, and then key_matrices as backend/small/matrix.h arranges it. The header has all that
 * they depend on. */
#include "round.h"

enum { FORMAT = 1, PREFIX_BYTES = 4, MAX_HEADER_BYTES = PREFIX_BYTES + MAX_DIGEST_BYTES };

static size_t header_bytes(const cross_params *params)
{
    return PREFIX_BYTES + params->set.digest_bytes;
}

static void write_header(uint8_t *header, const cross_params *params, const uint8_t *seed_pk)
{
    header[0] = FORMAT;
    header[1] = (uint8_t)params->t;
    header[2] = (uint8_t)(params->t >> 8);
    header[3] = (uint8_t)params->shape;
    memcpy(header + PREFIX_BYTES, seed_pk, params->set.digest_bytes);
}

static void expand_from(uint8_t *matrices, cthash_sponge *xof, const cross_params *params,
                        const uint8_t *seed_pk)
{
    xof_open(xof, params, seed_pk, DOMAIN_MATRICES(params));
    cross_stream_round_of(params)->expand_matrices(matrices, xof);
}

size_t cross_matrix_bytes(const cross_set *set)
{
    const cross_stream_round *round = set ? cross_stream_round_of(params_of(set)) : NULL;
    return round ? header_bytes(params_of(set)) + round->matrix_bytes : 0;
}

cross_status cross_expand_matrix(const cross_set *set, uint8_t *matrix, const uint8_t *public_key,
                                 size_t public_key_length)
{
    const cross_status status = cross_check_key_length(set, public_key, public_key_length, false);
    if (status != CROSS_OK)
        return status;
    if (matrix == NULL)
        return CROSS_ERROR_ARGUMENT;
    const cross_params *params = params_of(set);
    const cross_stream_round *round = cross_stream_round_of(params);
    if (round == NULL)
        return CROSS_ERROR_LEFT_OUT;
    if (!round->load_syndrome(NULL, public_key + set->secret_key_bytes))
        return CROSS_ERROR_KEY_ENCODING;

    cthash_sponge xof;
    cthash_init(&xof, &cthash_keccak_portable, params->rate);
    write_header(matrix, params, public_key);
    expand_from(matrix + header_bytes(params), &xof, params, public_key);
    return CROSS_OK;
}

cross_status cross_stream_load_matrices(stream_work *work, const cross_stored_key *key)
{
    const cross_params *params = PARAMS(work);
    if (key->matrix == NULL) {
        expand_from(work->own_matrices, &work->xof, params, key->public_key);
        work->matrices = work->own_matrices;
        return CROSS_OK;
    }
    uint8_t header[MAX_HEADER_BYTES];
    write_header(header, params, key->public_key);
    if (key->matrix_length != cross_matrix_bytes(key->set) ||
        memcmp(key->matrix, header, header_bytes(params)) != 0)
        return CROSS_ERROR_MATRIX;
    work->matrices = key->matrix + header_bytes(params);
    return CROSS_OK;
}
