# The benchmark. It needs OpenSSL and liboqs, so only the project's own build adds this folder.
include(CheckSymbolExists)
check_symbol_exists(mallinfo2 malloc.h BENCH_HAS_MALLINFO2)
if(BENCH_HAS_MALLINFO2)
    add_library(nginx_watch MODULE nginx_watch.c)
    target_compile_definitions(nginx_watch PRIVATE _GNU_SOURCE)
    target_include_directories(nginx_watch PRIVATE ${OPENSSL_INCLUDE_DIR})
    target_link_libraries(nginx_watch PRIVATE ${CMAKE_DL_LIBS})
endif()

# liboqs is the baseline.
if(NOT TARGET OQS::oqs)
    return()
endif()

# A program that links this defines `modes`. floor.c stands between the engines and their hashing.
add_library(bench_driver OBJECT clock.c contest.c floor.c job.c liboqs.c main.c own/stateful.c)
target_include_directories(bench_driver PUBLIC . ../stateful/include)
target_compile_definitions(bench_driver PUBLIC _GNU_SOURCE
    PRIVATE COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
target_link_libraries(bench_driver PUBLIC crosstls::static cthash OQS::oqs OpenSSL::Crypto ${CMAKE_DL_LIBS})
target_link_options(bench_driver INTERFACE LINKER:--wrap=engine_settle,--wrap=cthash_hashing)

add_executable(cross-bench evp.c race.c schemes.c threaded.c own/cross.c own/kernels.c own/slhdsa.c)
target_include_directories(cross-bench PRIVATE ../slhdsa/include)
target_link_libraries(cross-bench PRIVATE bench_driver cross_internals Threads::Threads)
cross_compile_per_isa(cross-bench own/kernel_calls.c)
