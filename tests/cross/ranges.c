/* Each phase of rounds.h writes only to its scratch, and to what belongs to its range of rounds. */
#include "check.h"
#include "rounds.h"
#include "transcript.h"

static cross_workspace *work;
static uint8_t *before;
static size_t bytes;

/* Puts back what a phase may write. */
static void allow(const void *start, size_t length)
{
    const size_t offset = (size_t)((const uint8_t *)start - (uint8_t *)work);
    memcpy((uint8_t *)work + offset, before + offset, length);
}

static void check_nothing_else_changed(const cross_scratch *scratch)
{
    allow(scratch, sizeof *scratch + work->key->rounds->tile_bytes);
    CHECK(memcmp(work, before, bytes) == 0);
}

static void allow_cmt0(round_range range)
{
    for (size_t round = range.first; round < range.end; round++)
        allow(round_cmt0(&work->tree, round), work->params->set.digest_bytes);
}

static void check_range(const example *it, cross_role role, round_range range)
{
    const cross_rounds *rounds = work->key->rounds;
    cross_scratch *scratch = cross_workspace_scratch(work, 1);
    if (role == ROLE_SIGNER) {
        rounds->commit(work, scratch, range);
        rounds->respond(work, scratch, range);
    } else {
        const size_t responses = cross_signature_layout(work->params).responses;
        rounds->replay(work, scratch, range);
        CHECK(rounds->check(work, scratch, range, it->signature + responses));
    }
    const uint8_t *piece = piece_of(work, range.first);
    const size_t length =
        role == ROLE_SIGNER ? work->piece_bytes : (range.end - range.first) * work->params->y_bytes;
    const bool wrote = memcmp(piece, before + (piece - (uint8_t *)work), length) != 0;
    CHECK(wrote == (seeded_in(work, range).count > 0));
    allow(piece, length);
    allow_cmt0(range);
    check_nothing_else_changed(scratch);
}

static void check_role(const example *it, const cross_key *key, cross_role role)
{
    bytes = cross_workspace_bytes(key, role, 2);
    before = malloc(bytes);
    void *memory = aligned_alloc(ALIGNMENT, bytes);
    CHECK(before != NULL && memory != NULL);
    fill_random(memory, bytes);
    work = cross_workspace_init(memory, key, role, 2, it->signature);
    cross_challenge1(&work, (const uint8_t *[]){it->signature}, 1);
    if (role == ROLE_SIGNER)
        cross_seed_every_round(work);
    else
        cross_challenge2_vartime(&work, 1);

    memcpy(before, work, bytes);
    for (size_t first = 0; first < work->params->t; first += PIECE_ROUNDS)
        check_range(it, role, (round_range){first, MIN(first + PIECE_ROUNDS, work->params->t)});
    free(memory);
    free(before);
}

int main(void)
{
    for (size_t i = 0; i < CROSS_SET_COUNT; i++) {
        example it = make_example(cross_set_at(i));
        cross_key *key = expand_example(&it, NULL);
        check_role(&it, key, ROLE_SIGNER);
        check_role(&it, key, ROLE_VERIFIER);
        cross_key_free(key);
        free_example(&it);
    }
    return 0;
}
