/* A run writes all that it declassifies to the file "tape". One that finds that file is given those
 * values in place of its own, so that only secrets differ between the two. */
#include <string.h>

#include "../../embedded/measure/files.h"
#include "board.h"

enum { TAPE_BYTES = 3 << 20 };

static uint8_t *const tape = flash_image + IMAGE_AREA_BYTES;
static size_t recorded, position;

void ct_replay(const void *memory, size_t length)
{
    require(length <= TAPE_BYTES - position, "the tape is full");
    /* Recording takes as many instructions as replaying. */
    void *const ends[] = {tape + position, (void *)memory};
    const size_t replaying = -recorded >> 31;
    for (size_t i = 0; i < length; i++)
        ((volatile uint8_t *)ends[replaying])[i] = ((uint8_t *)ends[1 - replaying])[i];
    position += length;
}

__attribute__((constructor)) static void load_tape(void)
{
    recorded = load("tape", tape, TAPE_BYTES);
}

__attribute__((destructor)) static void save_tape(void)
{
    save("tape", tape, position);
}

/* With a file "leak", both hashes take a little longer for one bit of their result. */
static uint8_t leaking;

__attribute__((constructor)) static void plant_leak(void)
{
    load("leak", &leaking, 1);
}

void __real_engine_keccak_permute(uint64_t *state);
void __real_engine_sha256_blocks(uint32_t *state, const uint8_t *blocks, size_t count);

void __wrap_engine_keccak_permute(uint64_t *state)
{
    __real_engine_keccak_permute(state);
    if (leaking && state[0] & 1)
        board_spin(1);
}

void __wrap_engine_sha256_blocks(uint32_t *state, const uint8_t *blocks, size_t count)
{
    __real_engine_sha256_blocks(state, blocks, count);
    if (leaking && state[0] & 1)
        board_spin(1);
}
