# crosstls::fixed: the one set that ENGINE_SET names, as engines.mk builds it.
set(ENGINE_GOAL small CACHE STRING "small or fast")
if(NOT ENGINE_GOAL MATCHES "^(small|fast)$")
    message(FATAL_ERROR "ENGINE_GOAL is \"${ENGINE_GOAL}\". It can be small or fast")
endif()
string(TOLOWER "${ENGINE_SET}" lower)
string(REGEX MATCHALL "[a-z0-9]+" words "${lower}")
list(TRANSFORM words REPLACE "^lms$" hss)
list(JOIN words "" name)
list(JOIN words , words)

list(TRANSFORM ENGINES APPEND /fixed/*_set.h OUTPUT_VARIABLE patterns)
file(GLOB headers ${patterns})
set(families "")
set(family "")
foreach(header IN LISTS headers)
    string(REGEX MATCH "(.*)/fixed/(.*)_set.h" header ${header})
    string(APPEND families " ${CMAKE_MATCH_2}")
    string(FIND "${name}" ${CMAKE_MATCH_2} position)
    if(position EQUAL 0)
        set(folder ${CMAKE_MATCH_1})
        set(family ${CMAKE_MATCH_2})
    endif()
endforeach()
if(NOT family)
    message(FATAL_ERROR "ENGINE_SET is \"${ENGINE_SET}\". Name a set of:${families}")
endif()

# The C compiler assembles too, since a vendor's toolchain file may give only it the CPU's flags.
file(GLOB assembly core/fixed/*.S ${folder}/fixed/${family}_*.S)
set_source_files_properties(${assembly} PROPERTIES LANGUAGE C COMPILE_OPTIONS -xassembler-with-cpp)
add_library(crosstls_fixed STATIC core/fixed/front.c core/fixed/twins.c ${assembly})
add_library(crosstls::fixed ALIAS crosstls_fixed)

set(inner include src backend backend/small backend/portable)
list(TRANSFORM inner PREPEND ${folder}/)
string(COMPARE EQUAL ${ENGINE_GOAL} fast fast)
target_include_directories(crosstls_fixed PUBLIC core/contract/include ${folder}/fixed
                                          PRIVATE core/include ${inner})
target_compile_definitions(crosstls_fixed PUBLIC ENGINE_FAMILY=${family} ENGINE_SET=${words}
                                          PRIVATE ENGINE_FAST=${fast})
target_compile_options(crosstls_fixed PRIVATE
    $<IF:${fast},-O2,-Os> -std=gnu11 -ffreestanding -fbuiltin -ffunction-sections -fdata-sections
    -fno-lto $<$<C_COMPILER_ID:GNU>:-fwhole-program -fno-schedule-insns>)
