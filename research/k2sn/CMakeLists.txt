# K2SN-MSS, for measuring only: the plug-in library and the benchmark link it, and cross.so must not.
add_library(k2sn OBJECT hasher.c one_time.c subset.c swifft.c traversal.c tree.c)
target_include_directories(k2sn PUBLIC .)
target_link_libraries(k2sn PUBLIC OpenSSL::Crypto)
set_target_properties(k2sn PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CTHASH_TARGETS_X86_64)
    target_sources(k2sn PRIVATE swifft_avx2.c)
    target_compile_definitions(k2sn PRIVATE K2SN_HAVE_AVX2)
    set_source_files_properties(swifft_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

add_library(k2sn_scheme MODULE plugin.c)
target_link_libraries(k2sn_scheme PRIVATE k2sn Threads::Threads)
set_target_properties(k2sn_scheme PROPERTIES
    OUTPUT_NAME k2sn LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/examples")

if(TARGET OQS::oqs AND NOT CROSSTLS_SWEEP_ONLY)
    add_executable(k2sn-bench bench.c)
    target_link_libraries(k2sn-bench PRIVATE bench_driver k2sn)
endif()
