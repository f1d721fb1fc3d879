# libstateful. With ../hash beside it, this folder also builds alone, or inside another project (stateful::static).
cmake_minimum_required(VERSION 3.18)
file(STRINGS ../hash/VERSION version)
project(stateful VERSION ${version} DESCRIPTION "The LMS/HSS and XMSS signature schemes" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(../hash/engine.cmake)

if(NOT TARGET cthash)
    add_subdirectory(../hash hash)
endif()

option(STATEFUL_INSTALL "Also build the shared library, and install both" ${CTHASH_HOSTED})

add_library(stateful_internals INTERFACE)
target_include_directories(stateful_internals INTERFACE include src)
target_link_libraries(stateful_internals INTERFACE cthash)

engine_add_objects(stateful_schemes
    src/hss.c src/hss_sets.c src/hss_stream.c src/kernels.c src/lms.c src/names.c src/public.c
    src/status.c src/xmss.c src/xmss_sets.c)
engine_add_widths(stateful_kernels lanes/lms.c lanes/xmss.c)
# Signers need malloc and atomics, so a bare-metal build only verifies.
if(CTHASH_HOSTED)
    engine_add_objects(stateful_signer src/cache.c src/sign.c src/signer.c src/slice.c)
endif()

engine_add_libraries()
