# The programs of one set for an emulated board, built as any firmware would be:
#
#     make -C embedded BOARD=rv32 ENGINE_SET=XMSS-SHA2_10_256 ENGINE_GOAL=fast BUILD=/some/folder

BOARD = cortex-m4
ENGINE_SET = HSS-H10/W4
BUILD = ../build/embedded/$(BOARD)
ENGINE_BUILD = $(BUILD)

ifeq ($(BOARD),rv32)
TOOLS = riscv64-unknown-elf-
CPU = -march=rv32imac -mabi=ilp32
else
TOOLS = arm-none-eabi-
CPU = -mcpu=cortex-m4 -mthumb
endif
CC = $(TOOLS)gcc
CFLAGS = $(CPU) --specs=picolibc.specs -Os -Wall -Wextra -Wshadow -ffunction-sections -Iboards $(EXTRA)
# Programs print and exit through the emulator, by semihosting.
LDFLAGS = --oslib=semihost --crt0=hosted -Lboards -T$(BOARD).ld -Wl,--gc-sections

include ../engines/engines.mk

# Each set and goal has a folder.
HERE = $(dir $(firstword $(ENGINE_OBJECTS)))
PROGRAMS = boot boot-expanded boot-none application measure test
.DEFAULT_GOAL = boot
.PHONY: $(PROGRAMS)
$(PROGRAMS): %: $(HERE)%.elf
	@echo $<

BOARD_FILES = boards/$(BOARD).c boards/meter.c $(wildcard boards/*.h boards/*.ld)
BOOT = secure-boot/boot.c secure-boot/verifier.h $(ENGINE_OBJECTS)
$(HERE)boot.elf $(HERE)boot-expanded.elf: $(BOOT) secure-boot/verifier.c
$(HERE)boot-expanded.elf: LDFLAGS += -DEXPANDED
$(HERE)boot-none.elf: $(BOOT) secure-boot/none.c
$(HERE)application.elf: secure-boot/application.c
$(HERE)application.elf: LDFLAGS := -Wl,--defsym=is_image=1 $(LDFLAGS)
$(HERE)measure.elf: measure/board.c measure/files.h $(ENGINE_OBJECTS) $(TEST_SOURCES)
$(HERE)test.elf: $(ENGINE_OBJECTS) $(TEST_SOURCES)

$(HERE)%.elf: $(BOARD_FILES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(ENGINE_CPPFLAGS) $(LDFLAGS) $(filter %.c %.o %.a,$^) -o $@
	$(TOOLS)objcopy -O binary $@ $(@:.elf=.bin)
