# How an engine's folder becomes part of libcrosstls, and perhaps a library of its own.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Call it first. The other functions use the name, and the target <name>_internals, which has the
# folders that follow on its include path.
macro(engine name)
    set(ENGINE ${name})
    string(TOUPPER ${name} ENGINE_UPPER)
    add_library(${name}_internals INTERFACE)
    target_include_directories(${name}_internals INTERFACE . ${ARGN})
    target_link_libraries(${name}_internals INTERFACE cthash)
endmacro()

function(engine_compile target list)
    add_library(${target} OBJECT ${ARGN})
    target_link_libraries(${target} PRIVATE ${ENGINE}_internals)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${CTHASH_HOSTED}
                                               C_VISIBILITY_PRESET hidden)
    if(ENGINES_INSTALL)
        target_compile_definitions(${target} PRIVATE ${ENGINE_UPPER}_BUILDING_SHARED)
    endif()
    set_property(GLOBAL APPEND PROPERTY ${list} $<TARGET_OBJECTS:${target}>)
endfunction()

# Compiles sources into the engine.
function(engine_add_objects target)
    engine_compile(${target} ${ENGINE_UPPER}_OBJECTS ${ARGN})
endfunction()

# Compiles the sources that define `engine_<name>`, which only libcrosstls has.
function(engine_add_descriptor)
    engine_compile(${ENGINE}_descriptor ${ENGINE_UPPER}_DESCRIPTOR ${ARGN})
    set_property(GLOBAL APPEND PROPERTY CROSSTLS_ENGINES ${ENGINE})
endfunction()

# Compiles sources into the engine once for each width of hash/lanes.h, as <target>_<width>. The
# engine then gets SHA-2 and the hashing of hash/backend.h too.
function(engine_add_widths target)
    get_property(widths GLOBAL PROPERTY CTHASH_WIDTHS)
    foreach(width IN LISTS widths)
        engine_add_objects(${target}_${width} ${ARGN})
        target_link_libraries(${target}_${width} PRIVATE cthash_width_${width})
    endforeach()
    get_property(backends GLOBAL PROPERTY CTHASH_BACKEND_OBJECTS)
    set_property(GLOBAL APPEND PROPERTY ${ENGINE_UPPER}_OBJECTS ${backends})
endfunction()

# Compiles sources into the engine once for each width that has a header in its backend/, as
# <name>_<width>. <NAME>_ISA is then that width, and <NAME>_HEADER its header.
function(engine_add_arithmetic)
    set(flags_neon ${CTHASH_NEON_FLAGS})
    set(flags_avx2 ${CTHASH_AVX2_FLAGS})
    set(flags_avx512 ${CTHASH_AVX512_BYTES_FLAGS})
    get_property(widths GLOBAL PROPERTY CTHASH_WIDTHS)
    foreach(isa IN LISTS widths)
        if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/backend/${isa}.h)
            engine_add_objects(${ENGINE}_${isa} ${ARGN})
            target_compile_options(${ENGINE}_${isa} PRIVATE ${flags_${isa}})
            target_compile_definitions(${ENGINE}_${isa} PRIVATE ${ENGINE_UPPER}_ISA=${isa}
                                                                ${ENGINE_UPPER}_HEADER="${isa}.h")
        endif()
    endforeach()
endfunction()

function(engine_add_library kind objects include)
    set(target ${ENGINE}_${kind})
    string(TOUPPER ${kind} type)
    add_library(${target} ${type} ${objects})
    add_library(${ENGINE}::${kind} ALIAS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${ENGINE} EXPORT_NAME ${kind})
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${include}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# Installs both libraries, the headers, a pkg-config file and a CMake package.
function(engine_install description include)
    set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/${ENGINE})
    set(here ${CMAKE_CURRENT_BINARY_DIR})
    install(TARGETS ${ENGINE}_static ${ENGINE}_shared EXPORT ${ENGINE})
    install(DIRECTORY ${include}/ TYPE INCLUDE)
    install(EXPORT ${ENGINE} NAMESPACE ${ENGINE}:: FILE ${ENGINE}Config.cmake DESTINATION ${package_dir})
    write_basic_package_version_file(${ENGINE}ConfigVersion.cmake COMPATIBILITY SameMajorVersion)
    install(FILES ${here}/${ENGINE}ConfigVersion.cmake DESTINATION ${package_dir})

    # Paths are relative to the file, so that `cmake --install --prefix` and DESTDIR both work.
    file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
         ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/engine.pc.in lib${ENGINE}.pc @ONLY)
    install(FILES ${here}/lib${ENGINE}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# For an engine with a public header of its own in include/; call it last. Makes <name>::static, and
# with ENGINES_INSTALL also <name>::shared. The global property <NAME>_OBJECTS then lists their
# objects, those of core/ among them.
function(engine_add_libraries description)
    get_property(core_objects GLOBAL PROPERTY CTHASH_OBJECTS)
    get_property(own_objects GLOBAL PROPERTY ${ENGINE_UPPER}_OBJECTS)
    set(objects ${core_objects} ${own_objects})
    list(REMOVE_DUPLICATES objects)
    set_property(GLOBAL PROPERTY ${ENGINE_UPPER}_OBJECTS ${objects})
    set(include ${CMAKE_CURRENT_SOURCE_DIR}/include)
    engine_add_library(static "${objects}" ${include})
    if(ENGINES_INSTALL)
        engine_add_library(shared "${objects}" ${include})
        set_target_properties(${ENGINE}_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                          SOVERSION ${PROJECT_VERSION_MAJOR})
        engine_install("${description}" ${include})
    endif()
endfunction()
