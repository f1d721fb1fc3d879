engine(lattice src kernels backend)

engine_add_objects(lattice_schemes kernels/twiddles.c src/mldsa_keys.c src/mldsa_shared.c
                                   src/mldsa_sign.c src/mldsa_verify.c src/mlkem.c src/params.c)

# The kernels, over backend/<isa>.h.
function(lattice_add_kernels isa)
    engine_add_objects(lattice_${isa} kernels/dsa.c kernels/kem.c)
    target_compile_options(lattice_${isa} PRIVATE ${ARGN})
    target_compile_definitions(lattice_${isa} PRIVATE LATTICE_ISA=${isa} LATTICE_HEADER="${isa}.h")
endfunction()

lattice_add_kernels(portable)
if(CTHASH_TARGETS_X86_64)
    lattice_add_kernels(avx2 ${CTHASH_AVX2_FLAGS})
    lattice_add_kernels(avx512 ${CTHASH_AVX512_BYTES_FLAGS})
endif()
if(CTHASH_TARGETS_AARCH64)
    lattice_add_kernels(neon ${CTHASH_NEON_FLAGS})
endif()
if(CTHASH_HOSTED)
    engine_add_descriptor(src/descriptor.c src/native.c)
endif()
