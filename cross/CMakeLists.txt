# libcross. With ../hash beside it, this folder also builds alone, or inside another project (cross::static).
cmake_minimum_required(VERSION 3.18)
project(cross VERSION 0.1.0 LANGUAGES C)

option(CROSS_INSTALL "Also build the shared library, and install both" ON)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)

if(NOT TARGET cthash)
    add_subdirectory(../hash hash)
endif()

set(shapes rsdp128 rsdp192 rsdp256 rsdpg128 rsdpg192 rsdpg256)

add_library(cross_internals INTERFACE)
target_include_directories(cross_internals INTERFACE include src backend)
target_link_libraries(cross_internals INTERFACE cthash)

function(cross_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE cross_internals)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    if(CROSS_INSTALL)
        target_compile_definitions(${name} PRIVATE CROSS_BUILDING_SHARED)
    endif()
    set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# Linking cross_kernels_<isa> gives a target that back end's kernels and compiler flags.
macro(cross_add_kernels isa)
    add_library(cross_kernels_${isa} INTERFACE)
    target_include_directories(cross_kernels_${isa} INTERFACE backend/${isa})
    target_compile_options(cross_kernels_${isa} INTERFACE ${ARGN})
    target_compile_definitions(cross_kernels_${isa} INTERFACE CROSS_ISA=${isa})
    set_property(GLOBAL APPEND PROPERTY CROSS_ISAS ${isa})

    foreach(shape IN LISTS shapes)
        cross_add_objects(cross_${isa}_${shape} src/rounds.c)
        target_link_libraries(cross_${isa}_${shape} PRIVATE cross_kernels_${isa})
        target_compile_definitions(cross_${isa}_${shape} PRIVATE CROSS_SHAPE=${shape})
    endforeach()
    string(TOUPPER ${isa} upper)
    target_compile_definitions(cross_internals INTERFACE CROSS_HAVE_${upper})
endmacro()

get_property(objects GLOBAL PROPERTY CTHASH_OBJECTS)
cross_add_objects(cross_protocol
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

function(cross_add_library kind)
    string(TOUPPER ${kind} type)
    add_library(cross_${kind} ${type} ${objects})
    add_library(cross::${kind} ALIAS cross_${kind})
    set_target_properties(cross_${kind} PROPERTIES OUTPUT_NAME cross EXPORT_NAME ${kind})
    target_include_directories(cross_${kind} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

cross_add_library(static)
set_property(GLOBAL PROPERTY CROSS_OBJECTS ${objects})

# Adds a file that uses the kernels to a program, once for each instruction set.
function(cross_compile_per_isa program source)
    get_property(isas GLOBAL PROPERTY CROSS_ISAS)
    foreach(isa IN LISTS isas)
        add_library(${program}-${isa} OBJECT ${source})
        target_link_libraries(${program}-${isa} PRIVATE cross_internals cross_kernels_${isa})
        target_sources(${program} PRIVATE $<TARGET_OBJECTS:${program}-${isa}>)
    endforeach()
endfunction()

if(CROSS_INSTALL)
    cross_add_library(shared)
    set_target_properties(cross_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR})
    include(packaging/install.cmake)
endif()
