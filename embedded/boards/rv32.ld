flash_base = 0x80000000;
__ram = 0x80400000;
INCLUDE layout.ld
