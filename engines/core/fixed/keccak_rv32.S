/* Keccak-f[1600] for RV32I, which has no rotation and no AND with a complement.
 *
 * A rotation costs six instructions whether or not the bits are interleaved, so they are not.
 * Six lanes are kept complemented, which leaves 6 of chi's 25 NOTs. A round goes from one buffer to
 * the other, and sums most of the next round's columns while their lanes are still in registers. */
#include "assembly.h"

#ifdef ASSEMBLY_RV32
#include "keccak.inc"

/* Bit 5y + x is for lane (x, y). No other choice leaves fewer NOTs. */
.set COMPLEMENTED, 0x424182

.set NEXT_CONSTANT, 0
.set LAST_CONSTANT, 4
.set SAVED, 8
.set BUFFER, 64
.set FRAME, 272

/* Pairs of registers, low half first: a plane, theta's effects, and the sums of two columns. */
#define B0 a2, a3
#define B1 a4, a5
#define B2 s0, s1
#define B3 a6, a7
#define B4 s2, s3
#define D0 s4, s5
#define D1 s6, s7
#define D2 s8, s9
#define D3 s10, s11
#define D4 t2, t3
#define SUM0 t4, t5
#define SUM1 t6, ra
#define SPARE t0, t1

.macro each_saved op
    .set offset, SAVED
    .irp saved, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
        \op \saved, offset(sp)
        .set offset, offset + 4
    .endr
.endm

.macro move_lane op, low, high, lane, base
    \op \low, 8 * (\lane)(\base)
    \op \high, 8 * (\lane) + 4(\base)
.endm

.macro both op, low, high, a_low, a_high, b_low, b_high
    \op \low, \a_low, \b_low
    \op \high, \a_high, \b_high
.endm

.macro complement_lanes
    .set lane, 0
    .rept 25
        .if (COMPLEMENTED >> lane) & 1
            move_lane lw, SPARE, lane, a0
            both xori, SPARE, SPARE, -1, -1
            move_lane sw, SPARE, lane, a0
        .endif
        .set lane, lane + 1
    .endr
.endm

/* The lane of the last plane, plus the four others of column x. */
.macro sum_column low, high, last_low, last_high, x
    move_lane lw, \low, \high, \x, a0
    both xor, \low, \high, \low, \high, \last_low, \last_high
    .irp y, 1, 2, 3
        move_lane lw, SPARE, (5*\y+\x), a0
        both xor, \low, \high, \low, \high, SPARE
    .endr
.endm

/* The sum to the left, plus that to the right rotated by one. */
.macro effect low, high, left_low, left_high, right_low, right_high
    both slli, \low, \high, \right_low, \right_high, 1, 1
    both srli, SPARE, \right_high, \right_low, 31, 31
    both or, \low, \high, \low, \high, SPARE
    both xor, \low, \high, \low, \high, \left_low, \left_high
.endm

.macro add_effect low, high, d_low, d_high, x
    .if column == \x
        move_lane lw, \low, \high, lane, a0
        both xor, \low, \high, \low, \high, \d_low, \d_high
    .endif
.endm

.macro add_any_effect low, high
    add_effect \low, \high, D0, 0
    add_effect \low, \high, D1, 1
    add_effect \low, \high, D2, 2
    add_effect \low, \high, D3, 3
    add_effect \low, \high, D4, 4
.endm

/* Bit x says whether the sum of column x comes out complemented. */
.set SUMS, (COMPLEMENTED ^ (COMPLEMENTED >> 5) ^ (COMPLEMENTED >> 10)) & 31
.set SUMS, (SUMS ^ (COMPLEMENTED >> 15) ^ (COMPLEMENTED >> 20)) & 31

/* Theta, rho and pi, for lane (x, y). Bit x of `flipped` says whether it is complemented. */
.macro gather low, high, x, y
    .set column, (\x + 3 * \y) % 5
    .set lane, 5 * \x + column
    .set flip, (COMPLEMENTED >> lane) ^ (SUMS >> ((column + 4) % 5)) ^ (SUMS >> ((column + 1) % 5))
    .set flipped, flipped | ((flip & 1) << \x)
    find_rho column, \x
    .if rho < 32
        add_any_effect \low, \high
    .else /* with the halves exchanged */
        add_any_effect \high, \low
    .endif
    .if rho != 0
        both srli, SPARE, \high, \low, (32-rho%32), (32-rho%32)
        both slli, \low, \high, \low, \high, (rho%32), (rho%32)
        both or, \low, \high, \low, \high, SPARE
    .endif
.endm

/* a ^ (~b & c). With b complemented that term is an AND, and with c an OR gives its complement. */
.macro chi low, high, a_low, a_high, b_low, b_high, c_low, c_high, x, y
    .set flip_b, (flipped >> ((\x + 1) % 5)) & 1
    .set flip_c, (flipped >> ((\x + 2) % 5)) & 1
    .set flip_term, ((flipped >> \x) ^ (COMPLEMENTED >> (5 * \y + \x))) & 1
    .if (flip_b != flip_c) && flip_c
        both or, \low, \high, \b_low, \b_high, \c_low, \c_high
    .elseif flip_b != flip_c
        both and, \low, \high, \b_low, \b_high, \c_low, \c_high
    .else
        .if flip_b == flip_term
            both xori, \low, \high, \b_low, \b_high, -1, -1
            combine \low, \high, \c_low, \c_high
        .else
            both xori, \low, \high, \c_low, \c_high, -1, -1
            combine \low, \high, \b_low, \b_high
        .endif
    .endif
    .if (flip_b != flip_c) && (flip_c != flip_term)
        both xori, \low, \high, \low, \high, -1, -1
    .endif
    both xor, \low, \high, \low, \high, \a_low, \a_high
    .if \x + \y == 0
        iota \low, \high
    .endif
    move_lane sw, \low, \high, (5*\y+\x), a1
.endm

.macro combine low, high, other_low, other_high
    .if flip_term
        both or, \low, \high, \low, \high, \other_low, \other_high
    .else
        both and, \low, \high, \low, \high, \other_low, \other_high
    .endif
.endm

.macro iota low, high
    lw t0, NEXT_CONSTANT(sp)
    lw t1, 0(t0)
    xor \low, \low, t1
    lw t1, 4(t0)
    xor \high, \high, t1
    addi t0, t0, 8
    sw t0, NEXT_CONSTANT(sp)
.endm

.macro plane y
    .set flipped, 0
    gather B0, 0, \y
    gather B1, 1, \y
    gather B2, 2, \y
    gather B3, 3, \y
    gather B4, 4, \y
    .if \y == 0
        chi SUM0, B0, B1, B2, 0, \y
        chi SUM1, B1, B2, B3, 1, \y
    .else
        chi SPARE, B0, B1, B2, 0, \y
        both xor, SUM0, SUM0, SPARE
        chi SPARE, B1, B2, B3, 1, \y
        both xor, SUM1, SUM1, SPARE
    .endif
    /* After the last plane's theta, the effects' registers are free to keep its lanes. */
    .if \y == 4
        chi D2, B2, B3, B4, 2, \y
        chi D3, B3, B4, B0, 3, \y
        chi D4, B4, B0, B1, 4, \y
    .else
        chi SPARE, B2, B3, B4, 2, \y
        chi SPARE, B3, B4, B0, 3, \y
        chi SPARE, B4, B0, B1, 4, \y
    .endif
.endm

.section .text.engine_keccak_permute, "ax", %progbits
.weak engine_keccak_permute
.type engine_keccak_permute, %function
.balign 4
engine_keccak_permute:
    addi sp, sp, -FRAME
    each_saved sw
    lla t0, .Lconstants
    addi t1, t0, 24 * 8
    sw t0, NEXT_CONSTANT(sp)
    sw t1, LAST_CONSTANT(sp)
    addi a1, sp, BUFFER
    complement_lanes
    move_lane lw, D0, 20, a0
    move_lane lw, D1, 21, a0
    move_lane lw, D2, 22, a0
    move_lane lw, D3, 23, a0
    move_lane lw, D4, 24, a0
    sum_column SUM0, D0, 0
    sum_column SUM1, D1, 1

1:  sum_column B2, D2, 2
    sum_column B3, D3, 3
    sum_column B4, D4, 4
    effect D0, B4, SUM1
    effect D1, SUM0, B2
    effect D2, SUM1, B3
    effect D3, B2, B4
    effect D4, B3, SUM0
    .irp y, 0, 1, 2, 3, 4
        plane \y
    .endr
    mv t0, a0
    mv a0, a1
    mv a1, t0
    lw t0, NEXT_CONSTANT(sp)
    lw t1, LAST_CONSTANT(sp)
    bne t0, t1, 1b

    complement_lanes
    each_saved lw
    addi sp, sp, FRAME
    ret
.size engine_keccak_permute, . - engine_keccak_permute

.section .rodata.engine_keccak_permute, "a", %progbits
.balign 4
.Lconstants:
    .rept 24
        next_constant 0
        .word constant_low, constant_high
    .endr
#endif
