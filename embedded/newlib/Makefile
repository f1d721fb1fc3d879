# A firmware of your own, with a vendor's toolchain and newlib. Copy this folder, and start from it.
#
#     make ENGINES=path/to/engines KEY=root.pem ENGINE_SET=HSS-H10/W4,H10/W4

CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard -Os -Wall
LDFLAGS = --specs=nano.specs --specs=nosys.specs -Wl,--gc-sections

ENGINES = ../../engines
ENGINE_SET = HSS-H10/W4,H10/W4
ENGINE_GOAL = small
include $(ENGINES)/engines.mk

firmware.elf: main.c key.h $(ENGINE_OBJECTS)
	$(CC) $(CFLAGS) $(ENGINE_CPPFLAGS) $(LDFLAGS) main.c $(ENGINE_OBJECTS) -o $@

key.h: $(KEY)
	cross-keys array $(KEY) >$@

.DELETE_ON_ERROR:
