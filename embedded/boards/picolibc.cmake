# What both toolchain files share.
# Scheduling before registers are allocated makes gcc spill much of Keccak's state.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "${cpu_flags} --specs=picolibc.specs -O2 -fno-schedule-insns \
-ffunction-sections -fdata-sections")
