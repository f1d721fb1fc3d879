# libslhdsa. With ../hash beside it, this folder also builds alone, or inside another project (slhdsa::static).
cmake_minimum_required(VERSION 3.18)
file(STRINGS ../hash/VERSION version)
project(slhdsa VERSION ${version} DESCRIPTION "SLH-DSA and SPHINCS+ signatures" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(../hash/engine.cmake)

if(NOT TARGET cthash)
    add_subdirectory(../hash hash)
endif()

option(SLHDSA_INSTALL "Also build the shared library, and install both" ${CTHASH_HOSTED})

add_library(slhdsa_internals INTERFACE)
target_include_directories(slhdsa_internals INTERFACE include src)
target_link_libraries(slhdsa_internals INTERFACE cthash)

engine_add_objects(slhdsa_protocol src/chains.c src/hasher.c src/message.c src/params.c src/root.c
                                   src/status.c src/stream.c src/verify.c)
engine_add_widths(slhdsa_kernels kernels/sha2.c kernels/shake.c)
if(CTHASH_HOSTED)
    engine_add_objects(slhdsa_keys src/cache.c src/key.c src/packed.c src/sign.c src/tasks.c
                                   src/twigs.c)
    engine_add_widths(slhdsa_masked ../hash/masked/keccak.c ../hash/masked/masks.c)
endif()

engine_add_libraries()
