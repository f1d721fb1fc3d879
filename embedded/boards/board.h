/* All that differs between the boards. */
#ifndef EMBEDDED_BOARD_H
#define EMBEDDED_BOARD_H

#include <stdint.h>

/* The areas of layout.ld. */
extern uint8_t flash_key[], flash_signature[], flash_image[];
enum { KEY_AREA_BYTES = 0x10000, SIGNATURE_AREA_BYTES = 0x20000, IMAGE_AREA_BYTES = 0x40000 };

/* Counts instructions, plus a constant, if the emulator runs with `-icount shift=0`. */
void board_start_counting(void);
uint64_t board_count(void);
/* Runs two instructions for each of `turns` > 0. */
void board_spin(uint32_t turns);

/* Starts the program in flash_image. */
_Noreturn void board_start_image(void);

#endif
