# Builds the provider and its test programs again, around the engines that `make build` compiled.
cmake_minimum_required(VERSION 3.18)
project(variant VERSION ${VERSION} LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Werror=deprecated-declarations)
include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(OpenSSL 3.5 REQUIRED)
if(FAKE_LIBOQS) # the prefix of the real one, for its headers
    add_library(fake_liboqs STATIC fake_liboqs.c)
    target_include_directories(fake_liboqs PUBLIC "${FAKE_LIBOQS}/include")
    target_link_libraries(fake_liboqs PRIVATE OpenSSL::Crypto)
    set_target_properties(fake_liboqs PROPERTIES POSITION_INDEPENDENT_CODE ON)
    add_library(OQS::oqs ALIAS fake_liboqs)
else()
    find_package(liboqs CONFIG QUIET)
endif()

foreach(engine cross slhdsa stateful)
    add_library(${engine}::static STATIC IMPORTED)
    set_target_properties(${engine}::static PROPERTIES
        IMPORTED_LOCATION "${ENGINES}/engines/${engine}/lib${engine}.a"
        INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/../../../engines/${engine}/include")
endforeach()
add_library(crosstls::static STATIC IMPORTED)
set_target_properties(crosstls::static PROPERTIES
    IMPORTED_LOCATION "${ENGINES}/engines/crosstls/libcrosstls.a"
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/../../../engines/core/contract/include")

add_subdirectory("${PROVIDER}" provider)
add_subdirectory(.. tests)
add_subdirectory(../../state state)

if(TOY_ENGINE) # A new list of engines takes the place of libcrosstls's.
    set(core "${PROJECT_SOURCE_DIR}/../../../engines/core")
    add_library(toy_engine OBJECT toy_engine.c "${core}/contract/sets.c")
    target_include_directories(toy_engine PRIVATE "${core}/include" "${core}/contract/include")
    target_compile_options(toy_engine PRIVATE -O2 -fPIC "-DEACH_ENGINE=X(bike)X(cross)X(slhdsa)X(stateful)X(toy)")
    target_link_libraries(cross_provider PRIVATE toy_engine)
endif()
