file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(cross-keys ${sources})
target_include_directories(cross-keys PRIVATE ..)
target_link_libraries(cross-keys PRIVATE OpenSSL::Crypto cross::static)
add_dependencies(cross-keys cross_provider)

get_filename_component(modules "${CROSSTLS_MODULES_DIR}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH installed "${CMAKE_INSTALL_FULL_BINDIR}" "${modules}")
file(RELATIVE_PATH built "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${CMAKE_BINARY_DIR}/modules")
target_compile_definitions(cross-keys PRIVATE
    _GNU_SOURCE _FILE_OFFSET_BITS=64 VERSION="${PROJECT_VERSION}"
    MODULES_WHEN_INSTALLED="${installed}" MODULES_IN_BUILD="${built}")

# An OpenSSL outside the system's folders must still be found after installing.
set_target_properties(cross-keys PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cross-keys)
