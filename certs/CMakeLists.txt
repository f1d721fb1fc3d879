# The formats that crosstls-certify writes and the probe checks.
add_library(crosstls_evidence STATIC
    evidence/fields.c evidence/merkle.c evidence/sct.c evidence/witness.c)
target_include_directories(crosstls_evidence PUBLIC evidence)
target_link_libraries(crosstls_evidence PUBLIC OpenSSL::Crypto)

add_executable(crosstls-certify
    certify/copy.c certify/files.c certify/main.c certify/outline.c certify/staple.c)
target_compile_definitions(crosstls-certify PRIVATE _GNU_SOURCE)
target_link_libraries(crosstls-certify PRIVATE crosstls_evidence crosstls::static)
