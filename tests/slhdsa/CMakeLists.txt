# What only this engine has. tests/conformance has the rest.
include(../engines/programs.cmake)
engine_tests_of(slhdsa)

engine_test(requests requests.c)
engine_test(stack stack.c)
target_link_options(slhdsa-test-stack PRIVATE LINKER:--wrap=cthash_wipe_stack_bytes,-z,now)
if(NOT CTHASH_HOSTED)
    return()
endif()

engine_test(bad_input bad_input.c)
engine_test(batch batch.c)
engine_test(tampering tampering.c)
engine_test(threads threads.c)
engine_test(keys keys.c)
target_link_options(slhdsa-test-keys PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=getentropy,--wrap=cthash_hashing)

engine_test(constant_time constant_time.c)

engine_test(masks masks_main.c)
get_property(widths GLOBAL PROPERTY CTHASH_WIDTHS)
foreach(width IN LISTS widths)
    add_library(slhdsa-test-masks-${width} OBJECT masks.c)
    target_link_libraries(slhdsa-test-masks-${width} PRIVATE cthash cthash_width_${width})
    target_sources(slhdsa-test-masks PRIVATE $<TARGET_OBJECTS:slhdsa-test-masks-${width}>)
endforeach()
# tracing.py links this one.
if(CTHASH_TARGETS_X86_64)
    add_library(slhdsa-test-leakage OBJECT leakage.c)
    target_link_libraries(slhdsa-test-leakage PRIVATE slhdsa_internals)
    target_compile_options(slhdsa-test-leakage PRIVATE -mpopcnt)
endif()

if(TARGET OpenSSL::Crypto)
    engine_test(openssl openssl.c)
    target_link_libraries(slhdsa-test-openssl PRIVATE OpenSSL::Crypto)
endif()
if(TARGET OQS::oqs)
    engine_test(liboqs liboqs.c)
    target_link_libraries(slhdsa-test-liboqs PRIVATE OQS::oqs OpenSSL::Crypto)
endif()
