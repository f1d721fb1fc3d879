# The configurations, and the Debian package of everything that is installed.

get_filename_component(modules_dir "${CROSSTLS_MODULES_DIR}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
foreach(file cross.cnf prefer.cnf default-provider.cnf)
    configure_file(${file}.in ${file} @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/crosstls")
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME openssl-provider-cross)
set(CPACK_PACKAGE_CONTACT "The crosstls authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Post-quantum signatures and key exchange for OpenSSL")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The provider module cross.so, which also has SLH-DSA, composite and stateful
signatures; libcross, libslhdsa and libstateful; and cross-keys, which signs
files and manages stateful keys. CROSS is not a standard,
and this code is unaudited: it is for research and interoperability testing.
Installing activates nothing; see /usr/share/crosstls/cross.cnf.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libssl3t64 (>= 3.5)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libtss2-tctildr0t64") # for a stateful key that names a TPM
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)

install(FILES ../../LICENSE RENAME copyright
        DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/${CPACK_PACKAGE_NAME}")
