# Included from liboqs's src/sig/cross. Keeps liboqs's OQS_SIG wrappers, and sets CROSS_OBJS to
# them, the glue and the engine.
set(engines "${CMAKE_CURRENT_LIST_DIR}/../../engines")
set(ENGINES cross)
set(ENGINES_INSTALL OFF CACHE BOOL "The engine is installed only as a part of liboqs")
add_subdirectory("${engines}" engines EXCLUDE_FROM_ALL)
get_property(engine_objects GLOBAL PROPERTY CROSS_OBJECTS)

file(GLOB wrappers "${CMAKE_CURRENT_SOURCE_DIR}/sig_cross_*.c")
add_library(cross_glue OBJECT ${wrappers} "${CMAKE_CURRENT_LIST_DIR}/glue.c")
target_include_directories(cross_glue PRIVATE "${engines}/cross/include")

set(CROSS_OBJS $<TARGET_OBJECTS:cross_glue> ${engine_objects} PARENT_SCOPE)
