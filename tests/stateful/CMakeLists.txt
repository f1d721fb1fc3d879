# Part of the main build. The tests also build this folder alone, for other CPUs and compilers.
cmake_minimum_required(VERSION 3.18)
project(stateful_tests LANGUAGES C)

include(../engines/programs.cmake)
engine_tests_of(stateful)

engine_test(sign_at sign_at.c)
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
engine_test(leaky constant_time.c leak.c)
target_link_options(stateful-test-leaky PRIVATE
    LINKER:--wrap=stateful_lms_kernels,--wrap=stateful_xmss_kernels)
