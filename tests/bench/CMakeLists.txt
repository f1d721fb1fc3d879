# Instruction counts compare only between builds that agree on all of this.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(JOIN " " identity ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}
       ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}} ${CROSSTLS_SANITIZE})
file(GENERATE OUTPUT identity.txt CONTENT "${identity}")

add_executable(bench-test-workload steps.c workload.c)
target_compile_definitions(bench-test-workload PRIVATE _GNU_SOURCE)
target_link_libraries(bench-test-workload PRIVATE cross::static)
# Otherwise the first call of each libc function would count the work of finding it.
target_link_options(bench-test-workload PRIVATE LINKER:-z,now)
