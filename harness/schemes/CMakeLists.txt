# For measuring only. Nothing here is installed or packaged, and cross.so links none of it.

add_library(plugin_scheme MODULE
    encoding.c keys.c library.c made_up.c provider.c randombytes.c settings.c signature.c stack.c)
target_compile_definitions(plugin_scheme PRIVATE _GNU_SOURCE PROVIDER_VERSION="${PROJECT_VERSION}")
target_link_libraries(plugin_scheme PRIVATE OpenSSL::Crypto ${CMAKE_DL_LIBS})
set_target_properties(plugin_scheme PROPERTIES
    PREFIX "" OUTPUT_NAME plugin-scheme C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/modules")

add_executable(crosstls-examine examine.c library.c randombytes.c stack.c)
target_compile_definitions(crosstls-examine PRIVATE _GNU_SOURCE)
target_link_libraries(crosstls-examine PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(crosstls-examine PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET hidden)

add_library(example_scheme MODULE example/lamport.c)
target_link_libraries(example_scheme PRIVATE OpenSSL::Crypto)
set_target_properties(example_scheme PROPERTIES
    OUTPUT_NAME lamport LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/examples")
