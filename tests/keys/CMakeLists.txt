add_library(keys_faults MODULE faults.c)
target_compile_definitions(keys_faults PRIVATE _GNU_SOURCE)
set_target_properties(keys_faults PROPERTIES
    PREFIX "" OUTPUT_NAME keys-faults LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
