# The engines. This folder builds alone, or inside another project with add_subdirectory.
# Every folder here but core/ and bench/ is an engine; README.md has their contract.
cmake_minimum_required(VERSION 3.18)
file(STRINGS VERSION version)
project(crosstls_engines VERSION ${version} LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

file(GLOB known RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM known REPLACE /.* "")
list(REMOVE_ITEM known core bench)
if(NOT ENGINES)
    set(ENGINES ${known})
endif()
list(REMOVE_DUPLICATES ENGINES)

if(DEFINED ENGINE_SET)
    include(fixed.cmake)
    return()
endif()

include(engine.cmake)
add_subdirectory(core)
option(ENGINES_INSTALL "Also build the shared libraries, and install all" ${CTHASH_HOSTED})
foreach(engine IN LISTS ENGINES)
    # A path names an engine that lives elsewhere.
    if(NOT engine IN_LIST known AND NOT (IS_ABSOLUTE ${engine} AND EXISTS ${engine}/CMakeLists.txt))
        list(JOIN known ", " known)
        message(FATAL_ERROR "ENGINES names \"${engine}\". List one or more of: ${known}")
    endif()
    get_filename_component(folder ${engine} NAME)
    add_subdirectory(${engine} ${folder})
endforeach()
add_subdirectory(core/contract crosstls)
