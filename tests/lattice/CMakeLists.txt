# Part of the main build. The tests also build this folder alone, for other CPUs and compilers.
cmake_minimum_required(VERSION 3.18)
project(lattice_tests LANGUAGES C)

include(../engines/programs.cmake)
engine_tests_of(lattice)

engine_test(requests requests.c)
engine_test(kernels kernels.c)
engine_test(queue queue.c)
engine_test(loans loans.c)

if(TARGET OpenSSL::Crypto)
    engine_test(openssl openssl.c)
    target_link_libraries(lattice-test-openssl PRIVATE OpenSSL::Crypto)
endif()
