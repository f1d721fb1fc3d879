# libcross. With ../hash beside it, this folder also builds alone, or inside another project (cross::static).
cmake_minimum_required(VERSION 3.18)
project(cross VERSION 0.1.0 DESCRIPTION "The CROSS 2.2 signature scheme" LANGUAGES C)

option(CROSS_INSTALL "Also build the shared library, and install both" ON)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(../hash/engine.cmake)

if(NOT TARGET cthash)
    add_subdirectory(../hash hash)
endif()

set(shapes rsdp128 rsdp192 rsdp256 rsdpg128 rsdpg192 rsdpg256)

add_library(cross_internals INTERFACE)
target_include_directories(cross_internals INTERFACE include src backend)
target_link_libraries(cross_internals INTERFACE cthash)

# Linking cross_kernels_<isa> gives a target that back end's kernels and compiler flags.
macro(cross_add_kernels isa)
    add_library(cross_kernels_${isa} INTERFACE)
    target_include_directories(cross_kernels_${isa} INTERFACE backend/${isa})
    target_compile_options(cross_kernels_${isa} INTERFACE ${ARGN})
    target_compile_definitions(cross_kernels_${isa} INTERFACE CROSS_ISA=${isa})
    set_property(GLOBAL APPEND PROPERTY CROSS_ISAS ${isa})

    foreach(shape IN LISTS shapes)
        engine_add_objects(cross_${isa}_${shape} src/rounds.c)
        target_link_libraries(cross_${isa}_${shape} PRIVATE cross_kernels_${isa})
        target_compile_definitions(cross_${isa}_${shape} PRIVATE CROSS_SHAPE=${shape})
    endforeach()
    string(TOUPPER ${isa} upper)
    target_compile_definitions(cross_internals INTERFACE CROSS_HAVE_${upper})
endmacro()

engine_add_objects(cross_protocol
    backend/compact.c src/backend.c src/batch.c src/flat_tree.c src/hedge.c src/key.c src/message.c
    src/packed.c src/params.c src/phase.c src/prepared.c src/sign.c src/status.c src/system.c
    src/transcript.c src/tree.c src/verify.c src/workspace.c)
cross_add_kernels(portable)
if(CTHASH_TARGETS_X86_64)
    cross_add_kernels(avx2 ${CTHASH_AVX2_FLAGS})
    cross_add_kernels(avx512 ${CTHASH_AVX512_BYTES_FLAGS})
endif()
if(CTHASH_TARGETS_AARCH64)
    cross_add_kernels(neon ${CTHASH_NEON_FLAGS})
endif()

engine_add_libraries()

# Adds a file that uses the kernels to a program, once for each instruction set.
function(cross_compile_per_isa program source)
    get_property(isas GLOBAL PROPERTY CROSS_ISAS)
    foreach(isa IN LISTS isas)
        add_library(${program}-${isa} OBJECT ${source})
        target_link_libraries(${program}-${isa} PRIVATE cross_internals cross_kernels_${isa})
        target_sources(${program} PRIVATE $<TARGET_OBJECTS:${program}-${isa}>)
    endforeach()
endfunction()
