engine(lattice src kernels backend)

engine_add_objects(lattice_schemes kernels/twiddles.c src/mldsa_keys.c src/mldsa_shared.c
                                   src/mldsa_sign.c src/mldsa_verify.c src/mlkem.c src/params.c)

engine_add_arithmetic(kernels/dsa.c kernels/kem.c)
if(CTHASH_HOSTED)
    engine_add_descriptor(src/descriptor.c src/native.c)
endif()
