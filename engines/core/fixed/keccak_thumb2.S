/* Keccak-f[1600] for the Cortex-M4. It takes and leaves ordinary lanes.
 *
 * In between, a lane is two halves: its even bits and its odd bits. So rotating a lane rotates each
 * half, which an operand does for free. Rho is never carried out: a stored half still owes its
 * rotation, and pays it as an operand of the next round.
 *
 * A round goes from one buffer to the other: the caller's, and one on the stack. Halves are stored
 * in the order in which the next round takes them, so that all loads are multiple. */
#include "assembly.h"

#ifdef ASSEMBLY_THUMB2
#include "keccak.inc"

.syntax unified
.thumb

/* The frame. Theta's effects on columns 0 and 1 come first; the others stay in registers. */
.set BOTH_BUFFERS, 16 /* the sum of their addresses */
.set NEXT_CONSTANT, 20
.set BUFFER, 24
.set FRAME, BUFFER + 200

/* Pi takes lane (x + 3y, x) to (x, y). Sets `column` and `half` to the source of half h there, and
 * `turn` to how far rho rotates it left. */
.macro find_source x, y, h
    .set column, ((\x) + 3 * (\y)) % 5
    find_rho column, (\x)
    .set half, (\h) ^ (rho & 1)
    .set turn, (rho + 1 - (\h)) / 2
.endm

/* Sets `offset` to where half h of lane (x, y) is stored, and `owed` to the rotation that it owes.
 * The diagonal owes none, because the sums of the columns start from it. */
.macro find_stored x, y, h
    .set stored_x, \x
    .set stored_y, \y
    .set stored_h, \h
    find_rho stored_x, stored_y
    .set offset, 4 * (10 * ((2 * stored_x + 3 * stored_y) % 5) + 5 * (stored_h ^ (rho & 1)) + stored_y)
    find_source stored_x, stored_y, stored_h
    .set owed, turn
    .if stored_x == stored_y
        .set owed, 0
    .endif
.endm

/* `to` = `a` op (`b` rotated left). */
.macro turned op, to, a, b, left
    .if (\left) & 31
        \op \to, \a, \b, ror #(32 - (\left)) & 31
    .else
        \op \to, \a, \b
    .endif
.endm

/* Sets `source_column`, `source_half` and `owed` for the word that the round takes at that place. */
.macro find_word x, y, h
    find_source \x, \y, \h
    .set source_column, column
    .set source_half, half
    find_stored source_column, (\x), source_half
.endm

/* Adds the buffer's next word to its column's sum. Those are in r1 to r10, as the diagonal is. */
.macro add_to_sum value
    find_word (word%5), (word/10), (word/5%2)
    find_rho source_column, source_column
    .set wanted, source_column + 5 * (source_half ^ (rho & 1))
    .irp sum, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10
        .if wanted == 0
            turned eor, \sum, \sum, \value, owed
        .endif
        .set wanted, wanted - 1
    .endr
    .set word, word + 1
.endm

.macro find_effects
    ldm r0!, {r1-r10}
    .set word, 10
    .rept 13
        ldm r0!, {r11, r12, lr}
        add_to_sum r11
        add_to_sum r12
        add_to_sum lr
    .endr
    ldr r11, [r0], #-196
    add_to_sum r11

    /* Even and odd sums: column 0 r1 r6, column 1 r2 r7, 2 r8 r3, 3 r9 r4, 4 r5 r10. */
    eor r11, r5, r7, ror #31
    eor r12, r10, r2
    eor lr, r1, r3, ror #31
    stm sp, {r11, r12, lr}
    eor r11, r6, r8
    str r11, [sp, #12]
    eor r11, r2, r4, ror #31
    eor r12, r7, r9
    eor lr, r8, r10, ror #31
    eor r8, r3, r5
    eor r9, r9, r6, ror #31
    eor r10, r4, r1
.endm

.macro theta value, x, y, h
    find_word \x, \y, \h
    .set wanted, 2 * source_column + source_half
    .if wanted < 4
        ldr r7, [sp, #4 * wanted]
    .endif
    .irp effect, r7, r7, r7, r7, r11, r12, lr, r8, r9, r10
        .if wanted == 0
            turned eor, \value, \effect, \value, owed
        .endif
        .set wanted, wanted - 1
    .endr
.endm

/* a ^ (~b & c), where each owes its own rotation. The result owes that of `a`. */
.macro chi a, b, c, x, y, h
    find_source (\x+2)%5, \y, \h
    .set turn_c, turn
    find_source (\x+1)%5, \y, \h
    turned bic, r7, \c, \b, (turn-turn_c)
    find_source \x, \y, \h
    turned eor, r7, \a, r7, (turn_c-turn)
    .if (\x == \y) && (turn % 32 != 0)
        ror r7, r7, #32 - turn
    .endif
    .if \x + \y == 0
        iota \h
    .endif
    find_stored \x, \y, \h
    str r7, [r1, #offset]
.endm

/* The lowest bit of an even constant marks the last round. It waits in the carry flag. */
.macro iota h
    ldr r3, [sp, #NEXT_CONSTANT]
    .if \h == 0
        ldr r4, [r3, #4]
        eors r7, r7, r4, lsr #1
    .else
        ldr r4, [r3], #8
        str r3, [sp, #NEXT_CONSTANT]
        eor r7, r7, r4
    .endif
.endm

.macro half_plane y, h
    ldm r0!, {r2-r6}
    theta r2, 0, \y, \h
    theta r3, 1, \y, \h
    theta r4, 2, \y, \h
    theta r5, 3, \y, \h
    theta r6, 4, \y, \h
    chi r6, r2, r3, 4, \y, \h
    chi r5, r6, r2, 3, \y, \h
    chi r4, r5, r6, 2, \y, \h
    chi r3, r4, r5, 1, \y, \h
    chi r2, r3, r4, 0, \y, \h
.endm

/* Exchanges the bits of r3 under the mask with those of r2 just above them. Five such steps, from
 * 16 bits down to 1, interleave a lane. */
.macro exchange bits, mask
    .if \bits == 16
        lsrs r4, r2, #16
        bfi r2, r3, #16, #16
        bfi r3, r4, #0, #16
    .else
        eor r4, r3, r2, lsr #\bits
        and r4, r4, #\mask
        eors r3, r4
        eor r2, r2, r4, lsl #\bits
    .endif
.endm

/* For each half in the lanes' order: its offset, and a rotation to the right. */
.macro places direction
    .irp y, 0, 1, 2, 3, 4
        .irp x, 0, 1, 2, 3, 4
            .irp h, 0, 1
                find_stored \x, \y, \h
                .byte offset, (32 + \direction * owed) % 32
            .endr
        .endr
    .endr
.endm

.macro read_places
    ldrb r4, [r1, #1]
    ldrb r5, [r1, #2]
    ldrb r6, [r1, #3]
    ldrb r7, [r1], #4
.endm

.section .text.engine_keccak_permute, "ax", %progbits
.weak engine_keccak_permute
.type engine_keccak_permute, %function
.balign 4
engine_keccak_permute:
    push {r4-r11, lr}
    sub sp, #FRAME
    mov r8, r0
    add r0, sp, #BUFFER
    add r2, r0, r8
    adr r3, .Lconstants
    strd r2, r3, [sp, #BOTH_BUFFERS]
    adr r1, .Lplaces_in
    add r9, r1, #100
1:  ldm r8!, {r2, r3}
    exchange 16
    exchange 8, 0x00ff00ff
    exchange 4, 0x0f0f0f0f
    exchange 2, 0x33333333
    exchange 1, 0x55555555
    read_places
    rors r2, r4
    rors r3, r6
    str r2, [r0, r7]
    str r3, [r0, r5]
    cmp r1, r9
    bne 1b

2:  find_effects
    ldr r1, [sp, #BOTH_BUFFERS]
    subs r1, r1, r0
    .irp y, 0, 1, 2, 3, 4
        half_plane \y, 0
        half_plane \y, 1
    .endr
    mov r0, r1
    bcc 2b

    ldr r8, [sp, #BOTH_BUFFERS]
    sub r8, r8, r0
    adr r1, .Lplaces_out
    add r9, r1, #100
3:  read_places
    ldr r2, [r0, r7]
    ldr r3, [r0, r5]
    rors r2, r4
    rors r3, r6
    exchange 1, 0x55555555
    exchange 2, 0x33333333
    exchange 4, 0x0f0f0f0f
    exchange 8, 0x00ff00ff
    exchange 16
    stm r8!, {r2, r3}
    cmp r1, r9
    bne 3b
    add sp, #FRAME
    pop {r4-r11, pc}

.balign 4
.Lconstants:
    .set round, 0
    .rept 24
        next_constant 1
        .word constant_high, 2 * constant_low + round / 23
        .set round, round + 1
    .endr
.Lplaces_in:
    places 1
.Lplaces_out:
    places -1
.size engine_keccak_permute, . - engine_keccak_permute
#endif
