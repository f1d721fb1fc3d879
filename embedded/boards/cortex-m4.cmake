# Toolchain file: a Cortex-M4, on QEMU's mps2-an386.
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(cpu_flags "-mcpu=cortex-m4 -mthumb")
include(${CMAKE_CURRENT_LIST_DIR}/picolibc.cmake)
