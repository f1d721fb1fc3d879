cmake_minimum_required(VERSION 3.18)
project(slhdsa_example C)

find_package(slhdsa 0.1 REQUIRED)
add_executable(sign sign.c)
target_link_libraries(sign slhdsa::shared) # or slhdsa::static
