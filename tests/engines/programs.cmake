# An engine's test programs. Its folder in tests/ is part of the main build, and builds.py also
# builds it alone, for other CPUs and compilers.
include_guard(GLOBAL)

# Builds the engine here, unless the main build has it. Call it first, after project().
macro(engine_tests_of name)
    set(engine ${name})
    if(NOT TARGET ${engine}::static)
        engine_tests_alone()
    endif()
    find_package(Threads REQUIRED)
endmacro()

macro(engine_tests_alone)
    add_compile_options(-Wall -Wextra -Werror)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    string(TOUPPER ${engine} upper)
    set(${upper}_INSTALL OFF CACHE BOOL "")
    # For the constant-time checks, INTRINSICS puts the headers of intrinsics/ in front of the real.
    set(intrinsics ${PROJECT_SOURCE_DIR}/../engines/intrinsics)
    if(INTRINSICS STREQUAL "simde")
        set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
        # Valgrind 3.19 cannot decode a vmovq between registers that starts from one of these.
        foreach(register RANGE 8 15)
            list(APPEND avx2 -ffixed-xmm${register})
        endforeach()
        set(CTHASH_AVX512_FLAGS ${avx2} -Wno-psabi -include${intrinsics}/simde_avx512.h)
        set(CTHASH_AVX512_BYTES_FLAGS ${CTHASH_AVX512_FLAGS})
        set(CTHASH_NEON_FLAGS ${avx2} -I${intrinsics})
        set(CTHASH_NEON_SHA3_FLAGS ${CTHASH_NEON_FLAGS})
        set(CTHASH_TARGETS_AARCH64 ON)
        set(CTHASH_COMPILES_SHA3 ON)
    endif()
    add_subdirectory(../../${engine} lib${engine})
    if(INTRINSICS STREQUAL "msan")
        target_compile_options(cthash_avx512 PRIVATE -include${intrinsics}/msan_avx512.h)
    endif()
endmacro()

# Makes bin/<engine>-test-<name> from the sources that follow.
function(engine_test name)
    set(program ${engine}-test-${name})
    add_executable(${program} ${ARGN})
    target_link_libraries(${program} PRIVATE ${engine}::static ${engine}_internals Threads::Threads)
    if(INTRINSICS STREQUAL "simde")
        target_sources(${program} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/emulated_cpu.c)
        target_link_options(${program} PRIVATE LINKER:--wrap=cthash_cpu_has)
    endif()
endfunction()
