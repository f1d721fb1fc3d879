# What a wheel has beside the Python modules. pyproject.toml names this file.
cmake_minimum_required(VERSION 3.18)
project(crosstls_wheel LANGUAGES C)

add_subdirectory(../engines engines EXCLUDE_FROM_ALL)
target_link_options(crosstls_shared PRIVATE -s)
# A wheel can hold no symbolic link.
install(FILES $<TARGET_FILE:crosstls_shared> DESTINATION crosstls/engines RENAME libcrosstls.so)

# What the first-use build and the harness read; see crosstls/system/toolchain.py.
install(FILES ../CMakeLists.txt DESTINATION crosstls/_source)
foreach(folder IN ITEMS certs docker engines harness/plans harness/probe
                        netem openssl-patches provider scripts)
    install(DIRECTORY ../${folder}/ DESTINATION crosstls/_source/${folder} USE_SOURCE_PERMISSIONS)
endforeach()
