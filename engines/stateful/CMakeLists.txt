engine(stateful include src)

engine_add_objects(stateful_schemes
    src/hss.c src/hss_sets.c src/hss_stream.c src/kernels.c src/lms.c src/names.c src/public.c
    src/status.c src/xmss.c src/xmss_sets.c src/xmss_stream.c)
engine_add_widths(stateful_kernels lanes/lms.c lanes/xmss.c)
# Signers need malloc and atomics, so a bare-metal build only verifies.
if(CTHASH_HOSTED)
    engine_add_descriptor(src/descriptor.c)
    engine_add_objects(stateful_signer src/cache.c src/sign.c src/signer.c src/slice.c)
endif()

engine_add_libraries("The LMS/HSS and XMSS signature schemes")
