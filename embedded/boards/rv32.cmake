# Toolchain file: RV32IMAC, on QEMU's virt.
set(CMAKE_C_COMPILER riscv64-unknown-elf-gcc)
set(cpu_flags "-march=rv32imac -mabi=ilp32")
include(${CMAKE_CURRENT_LIST_DIR}/picolibc.cmake)
