cmake_minimum_required(VERSION 3.18)

file(STRINGS engines/VERSION version)
project(crosstls VERSION ${version} LANGUAGES C)

option(CROSSTLS_TOOLS "Also build the probe, the delay line, the benchmark and the tests" OFF)
option(CROSSTLS_SWEEP_ONLY "Of those tools, leave out the benchmark and the tests" OFF)
set(CROSSTLS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes)
if(CROSSTLS_SANITIZE)
    add_compile_options(-fsanitize=${CROSSTLS_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${CROSSTLS_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(OpenSSL 3.5 QUIET)
if(NOT OpenSSL_FOUND)
    message(FATAL_ERROR
        "The provider needs the headers of OpenSSL 3.5 or later (found: \"${OPENSSL_VERSION}\"). "
        "Name a prefix with -DOPENSSL_ROOT_DIR, or run `make build`, which builds one.")
endif()
# The provider can wipe the heap of a static liboqs only, so it takes none that it was not given.
if(liboqs_ROOT OR liboqs_DIR OR CMAKE_REQUIRE_FIND_PACKAGE_liboqs)
    find_package(liboqs CONFIG QUIET)
endif()
if(liboqs_FOUND AND liboqs_VERSION VERSION_LESS 0.13)
    message(FATAL_ERROR
        "${liboqs_DIR} has liboqs ${liboqs_VERSION}, whose CROSS and MAYO are earlier versions. "
        "Name 0.13 or later with -Dliboqs_ROOT, or leave that out.")
endif()

add_subdirectory(engines)
add_subdirectory(provider)
if(CROSSTLS_TOOLS)
    add_subdirectory(netem)
    add_subdirectory(certs)
    add_subdirectory(provider/plugin)
    add_subdirectory(harness/probe)
    # Only a checkout has these.
    file(GLOB studies CONFIGURE_DEPENDS research/*/CMakeLists.txt)
    foreach(study IN LISTS studies)
        get_filename_component(folder "${study}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
else()
    add_subdirectory(provider/packaging)
endif()
if(CROSSTLS_TOOLS AND NOT CROSSTLS_SWEEP_ONLY)
    add_subdirectory(engines/bench)
    # A wheel and the Docker image have no tests.
    file(GLOB suites CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
    foreach(suite IN LISTS suites)
        get_filename_component(folder "${suite}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endif()
