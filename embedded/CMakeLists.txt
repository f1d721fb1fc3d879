# The engines without an operating system. Configure with --toolchain boards/<board>.cmake.
cmake_minimum_required(VERSION 3.18)
project(embedded LANGUAGES C)

if(NOT BOARD)
    message(FATAL_ERROR "Name a board: --toolchain ${PROJECT_SOURCE_DIR}/boards/cortex-m4.cmake")
endif()

add_compile_options(-Wall -Wextra -Wshadow)
add_subdirectory(../engines engines EXCLUDE_FROM_ALL)

# Programs print and exit through the emulator, by semihosting.
add_library(board OBJECT boards/${BOARD}.c boards/meter.c)
target_include_directories(board PUBLIC boards)
target_link_options(board PUBLIC --oslib=semihost --crt0=hosted -L${PROJECT_SOURCE_DIR}/boards
                                 -T${BOARD}.ld)
file(GLOB scripts boards/*.ld)
set_target_properties(board PROPERTIES INTERFACE_LINK_DEPENDS "${scripts}")

# Makes the program <name>, and <name>.bin with what it puts in flash.
function(firmware name)
    cmake_parse_arguments(with "" "ENGINE" "SOURCES;DEFINES" ${ARGN})
    add_executable(${name} ${with_SOURCES})
    target_link_libraries(${name} PRIVATE board ${with_ENGINE})
    target_compile_definitions(${name} PRIVATE ${with_DEFINES})
    add_custom_command(TARGET ${name} POST_BUILD
                       COMMAND ${CMAKE_OBJCOPY} -O binary ${name} ${name}.bin)
endfunction()

function(boot_loader name scheme)
    firmware(boot-${name} SOURCES secure-boot/boot.c secure-boot/${scheme}.c ${ARGN})
endfunction()

firmware(application SOURCES secure-boot/application.c)
target_link_options(application PRIVATE LINKER:--defsym=is_image=1)

set(cross SET="CROSSrsdp128balanced")
boot_loader(cross cross ENGINE cross::static DEFINES ${cross} MEMORY_BYTES=8800)
boot_loader(cross-expanded cross ENGINE cross::static DEFINES ${cross} MEMORY_BYTES=4900)
boot_loader(slhdsa slhdsa ENGINE slhdsa::static DEFINES SET="SLH-DSA-SHA2-128s")
boot_loader(hss hss ENGINE stateful::static)
boot_loader(none none)

firmware(measure-cross SOURCES measure/main.c measure/cross.c ENGINE cross::static)
firmware(measure-slhdsa SOURCES measure/main.c measure/slhdsa.c ENGINE slhdsa::static)
