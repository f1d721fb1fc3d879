# Part of the main build. The tests also build this folder alone, for other CPUs and compilers.
cmake_minimum_required(VERSION 3.18)
project(slhdsa_tests LANGUAGES C)

include(../engines/programs.cmake)
engine_tests_of(slhdsa)

engine_test(requests requests.c)
