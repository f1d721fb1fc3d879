engine(cross include src backend)

set(shapes rsdp128 rsdp192 rsdp256 rsdpg128 rsdpg192 rsdpg256)
if(NOT CTHASH_HOSTED)
    set(CROSS_SHAPES ${shapes} CACHE STRING "The shapes to compile. Each serves three parameter sets")
    set(unknown ${CROSS_SHAPES})
    list(REMOVE_ITEM unknown ${shapes})
    if(unknown OR NOT CROSS_SHAPES)
        message(FATAL_ERROR "CROSS_SHAPES is \"${CROSS_SHAPES}\". List one or more of: ${shapes}")
    endif()
    set(shapes ${CROSS_SHAPES})
    list(REMOVE_DUPLICATES shapes)
endif()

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
endmacro()

# The streams, and what they share with the rest. A freestanding build has nothing else.
engine_add_objects(cross_streams
    src/derive.c src/message.c src/params.c src/status.c src/stream/matrix.c
    src/stream/sign.c src/stream/verify.c src/stream/walk.c src/stream/work.c)
add_library(cross_kernels_small INTERFACE)
target_include_directories(cross_kernels_small INTERFACE backend/small backend/portable)
target_compile_definitions(cross_kernels_small INTERFACE CROSS_ISA=small)
set_property(GLOBAL APPEND PROPERTY CROSS_ISAS small)
foreach(shape IN LISTS shapes)
    engine_add_objects(cross_stream_${shape} src/stream/round.c)
    target_link_libraries(cross_stream_${shape} PRIVATE cross_kernels_small)
    target_compile_definitions(cross_stream_${shape} PRIVATE CROSS_SHAPE=${shape})
endforeach()
list(TRANSFORM shapes REPLACE ".+" "X(\\0)" OUTPUT_VARIABLE listed)
list(JOIN listed "" listed)
target_compile_definitions(cross_streams PRIVATE "CROSS_STREAM_SHAPES=${listed}")

if(CTHASH_HOSTED)
    engine_add_descriptor(src/descriptor.c)
    engine_add_objects(cross_protocol
        src/backend.c src/batch.c src/flat_tree.c src/hedge.c src/key.c
        src/packed.c src/phase.c src/prepared.c src/sign.c src/transcript.c src/tree.c
        src/verify.c src/workspace.c)
    cross_add_kernels(portable)
    if(CTHASH_TARGETS_X86_64)
        cross_add_kernels(avx2 ${CTHASH_AVX2_FLAGS})
        cross_add_kernels(avx512 ${CTHASH_AVX512_BYTES_FLAGS})
    endif()
    if(CTHASH_TARGETS_AARCH64)
        cross_add_kernels(neon ${CTHASH_NEON_FLAGS})
    endif()
endif()

engine_add_libraries("The CROSS 2.2 signature scheme")

# Adds a file that uses the kernels to a program, once for each instruction set.
function(cross_compile_per_isa program source)
    get_property(isas GLOBAL PROPERTY CROSS_ISAS)
    foreach(isa IN LISTS isas)
        add_library(${program}-${isa} OBJECT ${source})
        target_link_libraries(${program}-${isa} PRIVATE cross_internals cross_kernels_${isa})
        target_sources(${program} PRIVATE $<TARGET_OBJECTS:${program}-${isa}>)
    endforeach()
endfunction()
