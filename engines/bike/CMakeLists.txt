engine(bike src backend)
if(NOT CTHASH_HOSTED)
    return() # A board takes one set, from fixed/.
endif()

function(bike_add_kem isa)
    engine_add_objects(bike_${isa} src/kem.c)
    target_compile_options(bike_${isa} PRIVATE ${ARGN})
    target_compile_definitions(bike_${isa} PRIVATE BIKE_ISA=${isa} BIKE_HEADER="${isa}.h")
endfunction()

bike_add_kem(portable)
if(CTHASH_TARGETS_X86_64)
    bike_add_kem(avx2 ${CTHASH_AVX2_FLAGS})
    bike_add_kem(avx512 ${CTHASH_AVX512_BYTES_FLAGS})
endif()
engine_add_descriptor(src/descriptor.c)
