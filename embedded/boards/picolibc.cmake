# What both toolchain files share. Without -fbuiltin, each load of a word would call memcpy.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT
    "${cpu_flags} --specs=picolibc.specs -O2 -ffreestanding -fbuiltin -ffunction-sections -fdata-sections")
