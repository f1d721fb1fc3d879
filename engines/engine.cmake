# How an engine becomes a library. The engine is the calling project, and these use its name:
# include/<name>.h, the target <name>_internals and the option <NAME>_INSTALL.
include(GNUInstallDirs) # Its variables last for one folder only.
include_guard(GLOBAL)
include(CMakePackageConfigHelpers)

# Compiles sources into the engine. <NAME>_BUILDING_SHARED tells its header to export.
function(engine_add_objects target)
    string(TOUPPER ${PROJECT_NAME} upper)
    add_library(${target} OBJECT ${ARGN})
    target_link_libraries(${target} PRIVATE ${PROJECT_NAME}_internals)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${CTHASH_HOSTED}
                                               C_VISIBILITY_PRESET hidden)
    if(${upper}_INSTALL)
        target_compile_definitions(${target} PRIVATE ${upper}_BUILDING_SHARED)
    endif()
    set_property(GLOBAL APPEND PROPERTY ${upper}_OBJECTS $<TARGET_OBJECTS:${target}>)
endfunction()

# Compiles sources into the engine once for each width of hash/lanes.h, as <target>_<width>. The
# engine then gets SHA-2 and the back ends of hash/backend.h too.
function(engine_add_widths target)
    get_property(widths GLOBAL PROPERTY CTHASH_WIDTHS)
    foreach(width IN LISTS widths)
        engine_add_objects(${target}_${width} ${ARGN})
        target_link_libraries(${target}_${width} PRIVATE cthash_width_${width})
    endforeach()
    string(TOUPPER ${PROJECT_NAME} upper)
    get_property(backends GLOBAL PROPERTY CTHASH_BACKEND_OBJECTS)
    set_property(GLOBAL APPEND PROPERTY ${upper}_OBJECTS ${backends})
endfunction()

function(engine_add_library kind objects)
    set(target ${PROJECT_NAME}_${kind})
    string(TOUPPER ${kind} type)
    add_library(${target} ${type} ${objects})
    add_library(${PROJECT_NAME}::${kind} ALIAS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${PROJECT_NAME} EXPORT_NAME ${kind})
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# Installs both libraries, the header, a pkg-config file and a CMake package.
function(engine_install)
    set(engine ${PROJECT_NAME})
    set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/${engine})
    install(TARGETS ${engine}_static ${engine}_shared EXPORT ${engine})
    install(FILES include/${engine}.h TYPE INCLUDE)
    install(EXPORT ${engine} NAMESPACE ${engine}:: FILE ${engine}Config.cmake DESTINATION ${package_dir})
    write_basic_package_version_file(${engine}ConfigVersion.cmake COMPATIBILITY SameMajorVersion)
    install(FILES ${PROJECT_BINARY_DIR}/${engine}ConfigVersion.cmake DESTINATION ${package_dir})

    # Paths are relative to the file, so that `cmake --install --prefix` and DESTDIR both work.
    file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
         ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/engine.pc.in lib${engine}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/lib${engine}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Call it last. Makes <name>::static, and with <NAME>_INSTALL also <name>::shared, from the engine's
# objects and those of hash/. The global property <NAME>_OBJECTS then lists them all.
function(engine_add_libraries)
    string(TOUPPER ${PROJECT_NAME} upper)
    get_property(hash_objects GLOBAL PROPERTY CTHASH_OBJECTS)
    get_property(own_objects GLOBAL PROPERTY ${upper}_OBJECTS)
    set(objects ${hash_objects} ${own_objects})
    list(REMOVE_DUPLICATES objects)
    set_property(GLOBAL PROPERTY ${upper}_OBJECTS ${objects})
    engine_add_library(static "${objects}")
    if(${upper}_INSTALL)
        engine_add_library(shared "${objects}")
        set_target_properties(${PROJECT_NAME}_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                                SOVERSION ${PROJECT_VERSION_MAJOR})
        engine_install()
    endif()
endfunction()
