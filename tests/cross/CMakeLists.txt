add_executable(cross-test-sign_records sign_records.c)
target_link_libraries(cross-test-sign_records cross::static)
