/* ML-DSA for engine/heapless.h. */
#include "mldsa_keys.h"
#include "mldsa_sign.h"
#include "mldsa_verify.h"
