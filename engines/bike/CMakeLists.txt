engine(bike src backend)
if(NOT CTHASH_HOSTED)
    return() # A board takes one set, from fixed/.
endif()

engine_add_arithmetic(src/kem.c)
engine_add_descriptor(src/descriptor.c)
