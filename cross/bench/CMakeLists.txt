add_executable(cross-bench clock.c contest.c engine.c evp.c floor.c kernel_contests.c liboqs.c main.c
                           sets.c support.c)
target_link_libraries(cross-bench PRIVATE cross::static cross_internals OQS::oqs OpenSSL::Crypto
                                          ${CMAKE_DL_LIBS})
target_link_options(cross-bench PRIVATE LINKER:--wrap=cross_backend_select)

cross_compile_per_isa(cross-bench kernel_calls.c)
get_property(isas GLOBAL PROPERTY CROSS_ISAS)
list(GET isas -1 fastest)
target_compile_definitions(cross-bench PRIVATE FASTEST_ISA=${fastest}
    COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
