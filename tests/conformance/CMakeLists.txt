# Makes bin/<engine>-test-conformance for every engine of the build.
include(../engines/programs.cmake)

add_library(conformance_example OBJECT example.c fuzz.c)
add_library(conformance_checks OBJECT
    constant_time.c faults.c heap.c kems.c keys.c main.c memory.c requests.c sets.c signatures.c
    steps.c tampering.c threads.c workload.c)
target_link_libraries(conformance_example PUBLIC cthash Threads::Threads)
target_link_libraries(conformance_checks PUBLIC cthash)
set_source_files_properties(steps.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

get_property(engines GLOBAL PROPERTY CROSSTLS_ENGINES)
foreach(engine IN LISTS engines)
    engine_under_contract(library)
    engine_program(conformance ${library} conformance_checks conformance_example)
    # Binding a symbol on first use saves all registers on the stack, and takes instructions.
    target_link_options(${engine}-test-conformance PRIVATE LINKER:-z,now
        LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free,--wrap=getentropy)
    if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
        engine_program(fuzzer ${library} conformance_example -fsanitize=fuzzer)
    endif()
    get_target_property(folder ${engine}_descriptor SOURCE_DIR)
    string(APPEND folders "${folder}\n")
endforeach()
file(GENERATE OUTPUT engines.txt CONTENT "${folders}")

# Instruction counts compare only between builds that agree on all of this.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(JOIN " " identity ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}
       ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}} ${CROSSTLS_SANITIZE})
file(GENERATE OUTPUT identity.txt CONTENT "${identity}")
