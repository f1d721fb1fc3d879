/* Flash holds the boot loader, then the three areas of board.h. On both boards it is really RAM. */
flash_key = flash_base + 0x40000;
flash_signature = flash_base + 0x50000;
flash_image = flash_base + 0x70000;

__flash = DEFINED(is_image) ? flash_image : flash_base;
__flash_size = 0x40000;
__ram_size = 0x20000;
INCLUDE picolibc.ld
