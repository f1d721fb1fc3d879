if(NOT TARGET mceliece_static)
    return()
endif()

add_executable(mceliece-test-conformance)
target_link_libraries(mceliece-test-conformance PRIVATE mceliece_static conformance_checks conformance_example)
target_link_options(mceliece-test-conformance PRIVATE LINKER:-z,now
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free,--wrap=getentropy)

add_executable(mceliece-test-streams streams.c)
target_link_libraries(mceliece-test-streams PRIVATE mceliece_static)
