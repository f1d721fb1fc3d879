/* SHA-256's blocks for RV32I, with the state and the whole schedule in registers. The small build
 * takes the C of twins.c instead. */
#include "assembly.h"

#if defined(ASSEMBLY_RV32) && ENGINE_FAST
#include "../sha2/constants.h"

#define VARIABLES a3, a4, a5, s0, s1, a6, a7, ra
#define WORDS s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, t1, t2, t3, t4, t5, t6

.set STATE, 0
.set BLOCKS, 4
.set BLOCKS_END, 8
.set SAVED, 12
.set FRAME, 64

.macro each_saved op
    .set offset, SAVED
    .irp saved, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
        \op \saved, offset(sp)
        .set offset, offset + 4
    .endr
.endm

.macro mix op, word, bits, spare
    \op \spare, \word, \bits
    xor a0, a0, \spare
.endm

/* Adds a sigma of `word` to `sum`. Only in a big one is the third term a rotation. */
.macro add_sigma sum, word, spare, first, second, third, big
    srli a0, \word, \third
    .if \big
        mix slli, \word, (32-\third), \spare
    .endif
    .irp bits, \first, \second
        mix srli, \word, \bits, \spare
        mix slli, \word, (32-\bits), \spare
    .endr
    add \sum, \sum, a0
.endm

/* A round for each word, with the constants at t0. `bc` is b ^ c, and `ab` becomes the next one. */
.macro rounds ab, bc, a, b, c, d, e, f, g, h, word, rest:vararg
    lw a0, offset(t0)
    .set offset, offset + 4
    add \h, \h, \word
    add \h, \h, a0
    add_sigma \h, \e, \ab, 6, 11, 25, 1
    xor a0, \f, \g
    and a0, a0, \e
    xor a0, a0, \g
    add \h, \h, a0
    add \d, \d, \h
    add_sigma \h, \a, \ab, 2, 13, 22, 1
    xor \ab, \a, \b
    and \bc, \bc, \ab
    xor \bc, \bc, \b
    add \h, \h, \bc
    .ifnb \rest
        rounds \bc, \ab, \h, \a, \b, \c, \d, \e, \f, \g, \rest
    .endif
.endm

/* Replaces the first `count` words by those 16 later. */
.macro extend count, w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15
    add \w0, \w0, \w9
    add_sigma \w0, \w1, a1, 7, 18, 3, 0
    add_sigma \w0, \w14, a1, 17, 19, 10, 0
    .if \count > 1
        extend (\count-1), \w1, \w2, \w3, \w4, \w5, \w6, \w7, \w8, \w9, \w10, \w11, \w12, \w13, \w14, \w15, \w0
    .endif
.endm

.section .text.engine_sha256_blocks, "ax", %progbits
.weak engine_sha256_blocks
.type engine_sha256_blocks, %function
.balign 4
engine_sha256_blocks:
    addi sp, sp, -FRAME
    each_saved sw
    slli a2, a2, 6
    add a2, a2, a1
    sw a0, STATE(sp)
    sw a2, BLOCKS_END(sp)
    .set offset, 0
    .irp variable, VARIABLES
        lw \variable, offset(a0)
        .set offset, offset + 4
    .endr

1:  .set offset, 0
    .irp word, WORDS
        lbu \word, offset(a1)
        .irp byte, 1, 2, 3
            lbu a0, offset + \byte(a1)
            slli \word, \word, 8
            or \word, \word, a0
        .endr
        .set offset, offset + 4
    .endr
    addi a1, a1, 64
    sw a1, BLOCKS(sp)
    lla t0, .Lconstants
    xor a2, a4, a5

2:  .set offset, 0
    rounds a1, a2, VARIABLES, WORDS
    addi t0, t0, 64
    lla a0, .Lconstants + 256
    beq t0, a0, 3f
    extend 16, WORDS
    j 2b

3:  lw a2, STATE(sp)
    .set offset, 0
    .irp variable, VARIABLES
        lw a0, offset(a2)
        add \variable, \variable, a0
        sw \variable, offset(a2)
        .set offset, offset + 4
    .endr
    lw a1, BLOCKS(sp)
    lw a2, BLOCKS_END(sp)
    bne a1, a2, 1b
    each_saved lw
    addi sp, sp, FRAME
    ret
.size engine_sha256_blocks, . - engine_sha256_blocks

.section .rodata.engine_sha256_blocks, "a", %progbits
.balign 4
.Lconstants:
    .word SHA256_CONSTANTS
#endif
