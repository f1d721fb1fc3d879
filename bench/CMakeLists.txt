# This folder knows no scheme. Each engine's contestants have a folder below it.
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

add_executable(cross-bench clock.c contest.c evp.c field.c k2sn.c main.c schemes.c support.c
    threaded.c
    cross/batch.c cross/engine.c cross/internals.c cross/kernel_contests.c cross/liboqs.c
    cross/prepared.c cross/provider.c cross/sets.c slhdsa/engine.c slhdsa/others.c slhdsa/sets.c)
target_include_directories(cross-bench PRIVATE .)
target_link_libraries(cross-bench PRIVATE cross::static cross_internals OQS::oqs OpenSSL::Crypto
                                          slhdsa::static Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(cross-bench PRIVATE LINKER:--wrap=engine_backend_chosen)

# Apart, because the engines' private headers share names.
add_library(bench_stateful OBJECT stateful/contestants.c stateful/sets.c)
target_include_directories(bench_stateful PRIVATE .)
target_link_libraries(bench_stateful PUBLIC stateful::static
                                     PRIVATE stateful_internals OQS::oqs OpenSSL::Crypto)
target_link_libraries(cross-bench PRIVATE bench_stateful k2sn)

cross_compile_per_isa(cross-bench cross/kernel_calls.c)
get_property(isas GLOBAL PROPERTY CROSS_ISAS)
list(TRANSFORM isas REPLACE ".+" "X(\\0)")
list(JOIN isas "" each_isa)
target_compile_definitions(cross-bench PRIVATE _GNU_SOURCE "BUILT_ISAS=${each_isa}"
    COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
