/* A KEM with no security, which shows what a new engine must write to reach the boards. */
#define FIXED_HASHES FIXED_KECCAK
#define FIXED_SEED_BYTES 16
#define FIXED_PUBLIC_KEY_BYTES 16
#define FIXED_SECRET_KEY_BYTES 16
#define FIXED_RANDOMNESS_BYTES 16
#define FIXED_CIPHERTEXT_BYTES 16
#define FIXED_SHARED_SECRET_BYTES 32
