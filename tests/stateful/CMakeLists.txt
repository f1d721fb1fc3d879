# What only this engine has. tests/conformance has the rest.
include(../engines/programs.cmake)
engine_tests_of(stateful)
if(NOT CTHASH_HOSTED)
    return()
endif()

engine_test(kernels kernels.c)
engine_test(bad_input bad_input.c)
engine_test(pieces pieces.c)

engine_test(schedule schedule.c)
target_link_options(stateful-test-schedule PRIVATE LINKER:--wrap=stateful_slice_grow)

engine_test(stack stack.c)
target_link_options(stateful-test-stack PRIVATE LINKER:-z,now)

if(TARGET OQS::oqs)
    engine_test(exchange exchange.c)
    target_link_libraries(stateful-test-exchange PRIVATE OQS::oqs OpenSSL::Crypto)
endif()

engine_test(constant_time constant_time.c)
