# Links hash/ alone, which shows that it needs no engine.
get_property(objects GLOBAL PROPERTY CTHASH_OBJECTS)
add_executable(hash-test-digests digests.c ${objects})
target_link_libraries(hash-test-digests PRIVATE cthash)
