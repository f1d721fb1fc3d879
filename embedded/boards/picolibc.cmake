# What both toolchain files share. Without -fbuiltin, each load of a word would call memcpy.
# Scheduling before registers are allocated makes gcc spill much of Keccak's state.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "${cpu_flags} --specs=picolibc.specs -O2 -fno-schedule-insns \
-ffreestanding -fbuiltin -ffunction-sections -fdata-sections")
