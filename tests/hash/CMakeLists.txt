# Links hash/ alone, which shows that it needs no engine.
get_property(objects GLOBAL PROPERTY CTHASH_OBJECTS)
add_executable(hash-test-digests digests.c ${objects})
target_link_libraries(hash-test-digests PRIVATE cthash)

get_property(backend_objects GLOBAL PROPERTY CTHASH_BACKEND_OBJECTS)
add_executable(hash-test-backends backends.c ${objects} ${backend_objects})
target_link_libraries(hash-test-backends PRIVATE cthash)
