# The engines' test programs. They are part of the main build, and of each that variant/ makes.
include_guard(GLOBAL)

# Names the engine whose programs follow.
macro(engine_tests_of name)
    set(engine ${name})
endmacro()

# Makes bin/<engine>-test-<name> from the libraries that follow.
function(engine_program name)
    set(program ${engine}-test-${name})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE ${ARGN} Threads::Threads)
    if(INTRINSICS STREQUAL "simde")
        target_link_libraries(${program} PRIVATE emulated_cpu)
    endif()
endfunction()

# Makes bin/<engine>-test-<name> from the sources that follow, on the engine's own library if it has
# one, and else on libcrosstls.
function(engine_test name)
    set(library ${engine}::static)
    if(NOT TARGET ${library})
        engine_under_contract(library)
    endif()
    engine_program(${name} ${library} ${engine}_internals)
    target_sources(${engine}-test-${name} PRIVATE ${ARGN})
endfunction()

# Sets `result` to libcrosstls. In a variant it has this engine alone, so that no other is compiled.
function(engine_under_contract result)
    if(NOT PROJECT_NAME STREQUAL "engine_variant")
        set(${result} crosstls::static PARENT_SCOPE)
        return()
    endif()
    set(library crosstls_with_${engine})
    set(${result} ${library} PARENT_SCOPE)
    if(TARGET ${library})
        return()
    endif()
    string(TOUPPER ${engine} upper)
    set(objects)
    foreach(list CTHASH_OBJECTS ${upper}_OBJECTS ${upper}_DESCRIPTOR)
        get_property(more GLOBAL PROPERTY ${list})
        list(APPEND objects ${more})
    endforeach()
    list(REMOVE_DUPLICATES objects)
    get_target_property(front crosstls_contract SOURCES)
    get_target_property(folder crosstls_contract SOURCE_DIR)
    list(TRANSFORM front PREPEND ${folder}/ REGEX "^[^/]")
    add_library(${library} STATIC ${front} ${objects})
    target_link_libraries(${library} PUBLIC cthash)
    target_compile_definitions(${library} PRIVATE "EACH_ENGINE=X(${engine})")
endfunction()
