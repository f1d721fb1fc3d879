# What every engine shares: Keccak, SHA-2, the choice of back end, options, names and the handling of
# secrets. An engine links cthash to compile against it, and takes the objects of CTHASH_OBJECTS.
# One that uses sha2.h or hash/backend.h also takes CTHASH_BACKEND_OBJECTS. engine.cmake does both.

include(CheckCCompilerFlag)
include(CheckCSourceCompiles)

# CTHASH_<group>_FLAGS has the options for a feature group of hash/cpu.h, for the engines too.
# Tests set some beforehand, to emulate the instructions.
function(cthash_flags group)
    if(NOT DEFINED CTHASH_${group}_FLAGS OR DEFINED CACHE{CTHASH_${group}_FLAGS})
        set(CTHASH_${group}_FLAGS ${ARGN} CACHE INTERNAL "")
    endif()
endfunction()

set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mpclmul)
set(avx512 ${avx2} -mavx512f -mavx512vl)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # gcc 14 misaligns 64-byte locals on AddressSanitizer's fake stack, and the program crashes.
    list(APPEND avx512 --param=asan-use-after-return=0)
endif()
cthash_flags(AVX2 ${avx2})
cthash_flags(AVX512 ${avx512})
cthash_flags(AVX512_BYTES ${avx512} -mavx512bw -mavx512vbmi -mavx512vbmi2 -mavx512vnni -mvpclmulqdq)
cthash_flags(NEON_SHA3 -march=armv8.2-a+sha3)
cthash_flags(SHA_NI -msse4.1 -msha)
cthash_flags(NEON_SHA256 -march=armv8-a+crypto)

# Whether there is an operating system, for the engines too.
string(COMPARE NOTEQUAL "${CMAKE_SYSTEM_NAME}" Generic hosted)
set(CTHASH_HOSTED ${hosted} CACHE INTERNAL "")

add_library(cthash INTERFACE)
target_include_directories(cthash INTERFACE include contract/include)
target_compile_features(cthash INTERFACE c_std_11)
if(NOT CTHASH_HOSTED)
    # A vendor's C library claims to be hosted. Without -fbuiltin, each load would call memcpy.
    target_compile_options(cthash INTERFACE -ffreestanding -fbuiltin)
endif()

# The engines wipe as much stack as optimised code uses, so they are optimised in a Debug build too,
# and in one with no build type.
get_directory_property(inherited_options COMPILE_OPTIONS)
foreach(config IN ITEMS "${CMAKE_BUILD_TYPE}" ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "${config}" upper)
    string(REGEX MATCHALL "[ ;]-O[0-9a-z]*" levels
           " -O0 ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${upper}} ${inherited_options}")
    if(levels MATCHES "-O[0g]$")
        target_compile_options(cthash INTERFACE $<$<CONFIG:${config}>:-O2>)
    endif()
endforeach()

function(cthash_add_objects name)
    cmake_parse_arguments(part "BACKEND" "" "SOURCES;FLAGS" ${ARGN})
    add_library(cthash_${name} OBJECT ${part_SOURCES})
    target_link_libraries(cthash_${name} PRIVATE cthash)
    target_compile_options(cthash_${name} PRIVATE ${part_FLAGS})
    set_target_properties(cthash_${name} PROPERTIES POSITION_INDEPENDENT_CODE ${CTHASH_HOSTED}
                                                    C_VISIBILITY_PRESET hidden)
    set(list CTHASH_OBJECTS)
    if(part_BACKEND)
        set(list CTHASH_BACKEND_OBJECTS)
    endif()
    set_property(GLOBAL APPEND PROPERTY ${list} $<TARGET_OBJECTS:cthash_${name}>)
    string(TOUPPER ${name} upper)
    target_compile_definitions(cthash INTERFACE CTHASH_HAVE_${upper})
endfunction()

# Linking cthash_width_<name> gives a target that width of lanes.h. CTHASH_WIDTHS lists the names.
function(cthash_add_width name vector_bytes)
    add_library(cthash_width_${name} INTERFACE)
    target_compile_options(cthash_width_${name} INTERFACE ${ARGN})
    target_compile_definitions(cthash_width_${name} INTERFACE CTHASH_WIDTH=${name}
                                                              CTHASH_VECTOR_BYTES=${vector_bytes})
    set_property(GLOBAL APPEND PROPERTY CTHASH_WIDTHS ${name})
    cthash_add_objects(sha2_${name} BACKEND SOURCES sha2/lanes.c)
    target_link_libraries(cthash_sha2_${name} PRIVATE cthash_width_${name})
endfunction()

cthash_add_objects(portable SOURCES keccak/portable.c src/batch.c src/cpu.c src/keccak.c src/many.c
                                    src/choice.c src/names.c src/secrets.c src/sponge.c)
if(CTHASH_HOSTED)
    target_sources(cthash_portable PRIVATE src/compact.c src/options.c src/system.c)
endif()
cthash_add_objects(backends BACKEND SOURCES sha2/single.c src/backend.c src/sha2.c)
cthash_add_width(portable 0)

# Without a system to say what the CPU has, there is only the portable code.
if(NOT CTHASH_HOSTED)
    set(CTHASH_TARGETS_X86_64 OFF CACHE INTERNAL "")
    set(CTHASH_TARGETS_AARCH64 OFF CACHE INTERNAL "")
endif()

check_c_source_compiles("int main(void) { return __x86_64__ + __GNUC__; }" CTHASH_TARGETS_X86_64)
if(CTHASH_TARGETS_X86_64)
    cthash_add_objects(avx2 SOURCES keccak/avx2.c keccak/bmi.c FLAGS ${CTHASH_AVX2_FLAGS})
    cthash_add_objects(avx512 SOURCES keccak/avx512.c keccak/avx512vl.c keccak/avx512_single.c
                       FLAGS ${CTHASH_AVX512_FLAGS})
    cthash_add_objects(sha2_bmi BACKEND SOURCES sha2/single.c
                       FLAGS ${CTHASH_AVX2_FLAGS} -DCTHASH_WITH_BMI)
    cthash_add_objects(sha_ni BACKEND SOURCES sha2/sha_ni.c FLAGS ${CTHASH_SHA_NI_FLAGS})
    cthash_add_width(avx2 32 ${CTHASH_AVX2_FLAGS})
    cthash_add_width(avx512 64 ${CTHASH_AVX512_FLAGS})
endif()

check_c_source_compiles("int main(void) { return __AARCH64EL__ + __GNUC__; }" CTHASH_TARGETS_AARCH64)
if(CTHASH_TARGETS_AARCH64)
    cthash_add_objects(neon SOURCES keccak/neon.c FLAGS ${CTHASH_NEON_FLAGS})
    cthash_add_objects(neon_sha256 BACKEND SOURCES sha2/armv8.c FLAGS ${CTHASH_NEON_SHA256_FLAGS})
    cthash_add_width(neon 16 ${CTHASH_NEON_FLAGS})
    check_c_compiler_flag(-march=armv8.2-a+sha3 CTHASH_COMPILES_SHA3)
    if(CTHASH_COMPILES_SHA3 AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
        cthash_add_objects(neon_sha3 SOURCES keccak/neon.c
                           FLAGS ${CTHASH_NEON_SHA3_FLAGS} -DCTHASH_WITH_SHA3)
        cthash_add_objects(neon_sha512 BACKEND SOURCES sha2/armv8_sha512.c
                           FLAGS ${CTHASH_NEON_SHA3_FLAGS})
    endif()
endif()

# Compilers that vectorise a single state make it slower.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    set_source_files_properties(keccak/portable.c keccak/bmi.c sha2/single.c
                                PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
