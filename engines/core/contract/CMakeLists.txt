# libcrosstls: crosstls/engine.h, in front of every engine that is built.
engine(crosstls)
engine_add_objects(crosstls_contract status.c)
if(CTHASH_HOSTED)
    target_sources(crosstls_contract PRIVATE key.c kem.c sets.c signature.c)
endif()

get_property(engines GLOBAL PROPERTY CROSSTLS_ENGINES)
foreach(name IN LISTS engines)
    string(TOUPPER ${name} upper)
    get_property(own GLOBAL PROPERTY ${upper}_OBJECTS)
    get_property(descriptor GLOBAL PROPERTY ${upper}_DESCRIPTOR)
    set_property(GLOBAL APPEND PROPERTY CROSSTLS_OBJECTS ${own} ${descriptor})
    string(APPEND listed "X(${name})")
endforeach()
set_source_files_properties(sets.c PROPERTIES COMPILE_DEFINITIONS "EACH_ENGINE=${listed}")

engine_add_libraries("Post-quantum signatures and KEMs behind one interface")
