#include "params.h"

const lattice_params lattice_sets[SET_COUNT] = {
    KEM_SET("ML-KEM-512", MLKEM_ROW_512),   KEM_SET("ML-KEM-768", MLKEM_ROW_768),
    KEM_SET("ML-KEM-1024", MLKEM_ROW_1024), DSA_SET("ML-DSA-44", MLDSA_ROW_44),
    DSA_SET("ML-DSA-65", MLDSA_ROW_65),     DSA_SET("ML-DSA-87", MLDSA_ROW_87),
};
