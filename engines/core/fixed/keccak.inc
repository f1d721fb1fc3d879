/* What the assembler works out from FIPS 202, for both CPUs. */

/* Sets `rho` to the rotation of lane (x, y): algorithm 2. */
.macro find_rho x, y
    .set rho, 0
    .set walk_x, 1
    .set walk_y, 0
    .set walk_t, 1
    .rept 24
        .if (walk_x == (\x)) && (walk_y == (\y))
            .set rho, (walk_t * (walk_t + 1) / 2) % 64
        .endif
        .set walk_next, (2 * walk_x + 3 * walk_y) % 5
        .set walk_x, walk_y
        .set walk_y, walk_next
        .set walk_t, walk_t + 1
    .endr
.endm

/* Sets `constant_low` and `constant_high` for the next round: algorithms 5 and 6. */
.set lfsr, 1
.macro next_constant interleaved
    .set constant_low, 0
    .set constant_high, 0
    .irp bit, 0, 1, 3, 7, 15, 31, 63
        .if \interleaved
            .set in_high, \bit % 2
            .set position, \bit / 2
        .else
            .set in_high, \bit / 32
            .set position, \bit % 32
        .endif
        .set constant_low, constant_low | (((lfsr & 1) * (1 - in_high)) << position)
        .set constant_high, constant_high | (((lfsr & 1) * in_high) << position)
        .set lfsr, ((lfsr << 1) ^ ((lfsr >> 7) * 0x71)) & 0xff
    .endr
.endm
