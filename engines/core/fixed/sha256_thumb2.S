/* SHA-256's blocks for the Cortex-M4. Every rotation is folded into an operand.
 *
 * The fast build computes the whole schedule first, and unrolls eight rounds. The small one has a
 * single round, and half the stack. */
#include "assembly.h"

#ifdef ASSEMBLY_THUMB2
#include "../sha2/constants.h"

.syntax unified
.thumb

/* The frame: the schedule, then the arguments. */
.set STATE, 128 + 128 * ENGINE_FAST
.set BLOCKS, STATE + 4
.set COUNT, STATE + 8

/* h has had its word of the schedule added, and r12 points at the constant. `bc` is b ^ c, and `ab`
 * becomes the next round's. */
.macro round a, b, c, d, e, f, g, h, ab, bc
    ldr r0, [r12], #4
    add \h, r0
    eor r0, \e, \e, ror #5
    eor r0, r0, \e, ror #19
    add \h, \h, r0, ror #6
    eor r0, \f, \g
    ands r0, \e
    eors r0, \g
    add \h, r0
    add \d, \h
    eor r0, \a, \a, ror #11
    eor r0, r0, \a, ror #20
    add \h, \h, r0, ror #2
    eor \ab, \a, \b
    ands \bc, \ab
    eors \bc, \b
    add \h, \bc
.endm

/* `to` = `sum` + a small sigma of `word`. */
.macro add_sigma to, sum, word, first, second, shift
    eor r0, \word, \word, ror #\second - \first
    lsrs r1, \word, #\shift
    eor r1, r1, r0, ror #\first
    add \to, \sum, r1
.endm

/* Stores word t at r3, from words t - 2 and t - 16. Leaves it in `recent`, and t - 15 in `next`. */
.macro extend recent, oldest, next
    ldr \next, [r3, #-60]
    ldr r0, [r3, #-28]
    add \oldest, r0
    add_sigma \oldest, \oldest, \next, 7, 18, 3
    add_sigma \recent, \oldest, \recent, 17, 19, 10
    str \recent, [r3], #4
.endm

.macro two_rounds a, b, c, d, e, f, g, h
    ldm r3!, {r0, lr}
    add \h, r0
    round \a, \b, \c, \d, \e, \f, \g, \h, r1, r2
    add \g, lr
    round \h, \a, \b, \c, \d, \e, \f, \g, r2, r1
.endm

/* Loops until r3 is that far up the stack. */
.macro until offset, label
    add r0, sp, #\offset
    cmp r3, r0
    bne \label
.endm

.macro start_rounds
    ldr r0, [sp, #STATE]
    ldm r0, {r4-r11}
    adr r12, .Lconstants
.endm

.macro add_to_state a, b, c, d
    ldm r12, {r0-r3}
    add r0, \a
    add r1, \b
    add r2, \c
    add r3, \d
    stm r12!, {r0-r3}
.endm

.section .text.engine_sha256_blocks, "ax", %progbits
.weak engine_sha256_blocks
.type engine_sha256_blocks, %function
.balign 4
engine_sha256_blocks:
    push {r0-r2, r4-r11, lr}
    sub sp, #STATE
1:  ldr r1, [sp, #BLOCKS]
    mov r3, sp
#if ENGINE_FAST
    .rept 4
        .irp word, r4, r5, r6, r7
            ldr \word, [r1], #4
        .endr
        .irp word, r4, r5, r6, r7
            rev \word, \word
        .endr
        stm r3!, {r4-r7}
    .endr
    str r1, [sp, #BLOCKS]
    ldr r4, [sp]
2:  .rept 4
        extend r6, r4, r5
        extend r7, r5, r4
    .endr
    until 256, 2b

    start_rounds
    mov r3, sp
    eor r2, r5, r6
3:  two_rounds r4, r5, r6, r7, r8, r9, r10, r11
    two_rounds r10, r11, r4, r5, r6, r7, r8, r9
    two_rounds r8, r9, r10, r11, r4, r5, r6, r7
    two_rounds r6, r7, r8, r9, r10, r11, r4, r5
    until 256, 3b
#else
2:  ldr r0, [r1], #4
    rev r0, r0
    stm r3!, {r0}
    until 64, 2b
    str r1, [sp, #BLOCKS]

    start_rounds
3:  mov r3, sp
    /* Each new word is stored twice, 16 words apart, so that no index has to wrap. */
4:  ldr lr, [r3]
    add r11, lr
    ldr r2, [r3, #4]
    add_sigma lr, lr, r2, 7, 18, 3
    ldr r2, [r3, #56]
    add_sigma lr, lr, r2, 17, 19, 10
    ldr r0, [r3, #36]
    add r0, lr
    str r0, [r3, #64]
    stm r3!, {r0}
    eor r2, r5, r6
    round r4, r5, r6, r7, r8, r9, r10, r11, r1, r2
    mov r0, r11
    mov r11, r10
    mov r10, r9
    mov r9, r8
    mov r8, r7
    mov r7, r6
    mov r6, r5
    mov r5, r4
    mov r4, r0
    until 64, 4b
    adr r0, .Lconstants + 256
    cmp r12, r0
    bne 3b
#endif
    ldr r12, [sp, #STATE]
    add_to_state r4, r5, r6, r7
    add_to_state r8, r9, r10, r11
    ldr r2, [sp, #COUNT]
    subs r2, #1
    str r2, [sp, #COUNT]
    bne 1b
    add sp, #STATE + 12
    pop {r4-r11, pc}

.balign 4
.Lconstants:
    .word SHA256_CONSTANTS
.size engine_sha256_blocks, . - engine_sha256_blocks
#endif
