engine(slhdsa include src)

engine_add_objects(slhdsa_protocol src/backend.c src/chains.c src/hasher.c src/message.c
                                   src/params.c src/root.c src/status.c src/stream.c src/verify.c)
engine_add_widths(slhdsa_kernels kernels/sha2.c kernels/shake.c)
if(CTHASH_HOSTED)
    engine_add_descriptor(src/descriptor.c)
    engine_add_objects(slhdsa_keys src/batch.c src/cache.c src/key.c src/packed.c src/sign.c
                                   src/tasks.c src/twigs.c)
    engine_add_widths(slhdsa_masked ../core/masked/keccak.c ../core/masked/masks.c)
endif()

engine_add_libraries("SLH-DSA and SPHINCS+ signatures")
