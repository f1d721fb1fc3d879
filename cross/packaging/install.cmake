# Installs both libraries, the header, a pkg-config file and a CMake package.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cross)
install(TARGETS cross_static cross_shared EXPORT cross)
install(FILES include/cross.h TYPE INCLUDE)
install(EXPORT cross NAMESPACE cross:: FILE crossConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(crossConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/crossConfigVersion.cmake DESTINATION ${package_dir})

# Paths are relative to the file, so that `cmake --install --prefix` and DESTDIR both work.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/libcross.pc.in libcross.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/libcross.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
