# For measuring only. Nothing here is installed or packaged, and cross.so links none of it.

file(GLOB shared CONFIGURE_DEPENDS ../core/*.c ../operations/*.c)
list(FILTER shared EXCLUDE REGEX "/core/settings\\.c$")
add_library(plugin_scheme MODULE
    ${shared} library.c made_up.c plugin.c settings.c stack.c)
target_include_directories(plugin_scheme PRIVATE . ..) # This folder's algorithms.def comes first.
target_compile_definitions(plugin_scheme PRIVATE
    _GNU_SOURCE PROVIDER_VERSION="${PROJECT_VERSION}" OPENSSL_API_COMPAT=30500
    MODULE_NAME="plugin-scheme" MODULE_TITLE="crosstls plug-in scheme, for measuring only")
target_link_libraries(plugin_scheme PRIVATE OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(plugin_scheme PROPERTIES
    PREFIX "" OUTPUT_NAME plugin-scheme C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/modules")

add_executable(crosstls-examine examine.c library.c stack.c)
target_compile_definitions(crosstls-examine PRIVATE _GNU_SOURCE)
target_link_libraries(crosstls-examine PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(crosstls-examine PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET hidden)

add_library(example_scheme MODULE example/lamport.c)
target_link_libraries(example_scheme PRIVATE OpenSSL::Crypto)
set_target_properties(example_scheme PROPERTIES
    OUTPUT_NAME lamport LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/examples")
