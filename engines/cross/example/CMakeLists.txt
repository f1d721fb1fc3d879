cmake_minimum_required(VERSION 3.18)
project(cross_example C)

find_package(cross 0.1 REQUIRED)
add_executable(sign sign.c)
target_link_libraries(sign cross::shared) # or cross::static
