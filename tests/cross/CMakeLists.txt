# What only this engine has. tests/conformance has the rest.
include(../engines/programs.cmake)
engine_tests_of(cross)
if(NOT CTHASH_HOSTED)
    return()
endif()

engine_test(sign_records sign_records.c)
engine_test(bad_input bad_input.c)
engine_test(tampering tampering.c)

engine_test(batches batches.c)
engine_test(ranges ranges.c)
engine_test(streams streams.c)
engine_test(threads threads.c)
engine_test(prepared prepared.c)
target_link_options(cross-test-prepared PRIVATE LINKER:--wrap=madvise,--wrap=getpid)
engine_test(system system.c)
target_link_options(cross-test-system PRIVATE LINKER:--wrap=getentropy)
engine_test(options options.c)
engine_test(choice choice.c)
target_link_options(cross-test-choice PRIVATE LINKER:--wrap=cthash_cpu_has)

engine_test(kernels kernels_main.c)
cross_compile_per_isa(cross-test-kernels kernels.c)

set(own_allocator LINKER:--wrap=malloc,--wrap=aligned_alloc,--wrap=free)
engine_test(memory memory.c)
target_link_options(cross-test-memory PRIVATE ${own_allocator})

engine_test(stack stack.c)
# Binding a symbol on first use saves all registers on the stack.
target_link_options(cross-test-stack PRIVATE ${own_allocator} LINKER:-z,now)

if(TARGET OQS::oqs)
    engine_test(exchange exchange.c)
    target_link_libraries(cross-test-exchange PRIVATE OQS::oqs OpenSSL::Crypto)
endif()

engine_test(constant_time constant_time.c)
engine_test(leaky constant_time.c leak.c)
target_link_options(cross-test-leaky PRIVATE
    LINKER:--wrap=cthash_batch_flush,--wrap=cthash_absorb_many,--wrap=cross_stream_hash_y)
