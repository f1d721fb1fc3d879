flash_base = 0x00000000;
__ram = 0x20000000;
INCLUDE layout.ld
