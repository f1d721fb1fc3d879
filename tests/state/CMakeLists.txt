add_executable(state-signer signer.c)
target_compile_definitions(state-signer PRIVATE _GNU_SOURCE)
target_link_libraries(state-signer PRIVATE OpenSSL::Crypto Threads::Threads)

add_library(state_faults MODULE faults.c)
target_compile_definitions(state_faults PRIVATE _GNU_SOURCE)
set_target_properties(state_faults PROPERTIES
    PREFIX "" OUTPUT_NAME state-faults LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
