add_library(netem_common STATIC arguments.c impairment.c ring.c)
target_compile_definitions(netem_common PUBLIC _GNU_SOURCE)
target_include_directories(netem_common PUBLIC .)
target_link_libraries(netem_common PUBLIC m)
link_libraries(netem_common)

add_executable(crosstls-delayline delayline.c port.c tally.c)
add_executable(crosstls-rtt rtt.c)
add_executable(crosstls-segment segment.c)

add_executable(crosstls-awake awake.c)
target_compile_options(crosstls-awake PRIVATE -pthread)
target_link_libraries(crosstls-awake PRIVATE -pthread)

add_subdirectory(simulator)
