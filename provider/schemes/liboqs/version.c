#include "schemes/liboqs/version.h"

#include "core/error.h"
#include "core/provider.h"
#include "schemes/liboqs/call.h"

#include <fnmatch.h>
#include <openssl/byteorder.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <oqs/oqs.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* An answer is the start of the SHA-256 of what the trial gave in liboqs 0.13.0, with the random
 * bytes 0, 1, 2... Its portable and its AVX2 code agree on each.
 *
 * That release has no SNOVA, whose rows have the sizes of round 2, and 0 for what is unknown. */
static const struct version {
    const char *name;
    size_t public_key, secret_key, output;
    uint64_t answer;
} versions[] = {
    {"Falcon-512", 897, 1281, 752, 0xa68f54502218ddc7},
    {"Falcon-1024", 1793, 2305, 1462, 0x64ea907262070ae3},
    {"Falcon-padded-512", 897, 1281, 666, 0x9b323a56d19bedd5},
    {"Falcon-padded-1024", 1793, 2305, 1280, 0xa2b111954f984b15},
    {"SPHINCS+-SHA2-128f-simple", 32, 64, 17088, 0x242253349682629d},
    {"SPHINCS+-SHA2-128s-simple", 32, 64, 7856, 0xf7747442c9d307f3},
    {"SPHINCS+-SHA2-192f-simple", 48, 96, 35664, 0x97bff3661271f1b0},
    {"SPHINCS+-SHA2-192s-simple", 48, 96, 16224, 0xbac6984291a354ee},
    {"SPHINCS+-SHA2-256f-simple", 64, 128, 49856, 0x3d396335342420f0},
    {"SPHINCS+-SHA2-256s-simple", 64, 128, 29792, 0xded5bdcb3c10e350},
    {"SPHINCS+-SHAKE-128f-simple", 32, 64, 17088, 0xd6830c0fd987eded},
    {"SPHINCS+-SHAKE-128s-simple", 32, 64, 7856, 0x62cc845bb95a4d59},
    {"SPHINCS+-SHAKE-192f-simple", 48, 96, 35664, 0x7870f435231a1dfa},
    {"SPHINCS+-SHAKE-192s-simple", 48, 96, 16224, 0x5ae9a56c345814a3},
    {"SPHINCS+-SHAKE-256f-simple", 64, 128, 49856, 0xbd7c31910de9bbec},
    {"SPHINCS+-SHAKE-256s-simple", 64, 128, 29792, 0xeb2e313aa90e1468},
    {"MAYO-1", 1420, 24, 454, 0xff4127acc9444a85},
    {"MAYO-2", 4912, 24, 186, 0x95ae0f6a76b712fb},
    {"MAYO-3", 2986, 32, 681, 0x0345a6f4d0973f58},
    {"MAYO-5", 5554, 40, 964, 0xcd7576a132ee8c4a},
    {"OV-Is", 412160, 348704, 96, 0x52bc126d770661d0},
    {"OV-Ip", 278432, 237896, 128, 0x50238d5cbe97fdfb},
    {"OV-III", 1225440, 1044320, 200, 0xbe6a2f5d7a199f74},
    {"OV-V", 2869440, 2436704, 260, 0x30d684298fda981e},
    {"OV-Is-pkc", 66576, 348704, 96, 0x7609bbd5afbdb2a1},
    {"OV-Ip-pkc", 43576, 237896, 128, 0xe4bb98ca2963fafd},
    {"OV-III-pkc", 189232, 1044320, 200, 0x7a8b87a566d731e7},
    {"OV-V-pkc", 446992, 2436704, 260, 0x4ccd34aabe319b46},
    {"OV-Is-pkc-skc", 66576, 32, 96, 0x62267a6eb58238eb},
    {"OV-Ip-pkc-skc", 43576, 32, 128, 0x043d2ad2289e1503},
    {"OV-III-pkc-skc", 189232, 32, 200, 0x8f22fd15a2c7598a},
    {"OV-V-pkc-skc", 446992, 32, 260, 0xeb037e5a3ba73ecb},
    {"BIKE-L1", 1541, 5223, 1573, 0x8441502e437af02b},
    {"BIKE-L3", 3083, 10105, 3115, 0x1a569f3d64983f24},
    {"BIKE-L5", 5122, 16494, 5154, 0xe2512bab9e1a02fd},
    {"FrodoKEM-640-AES", 9616, 19888, 9720, 0x3588d6911e4bd0ac},
    {"FrodoKEM-640-SHAKE", 9616, 19888, 9720, 0x48c856e1b11d161b},
    {"FrodoKEM-976-AES", 15632, 31296, 15744, 0x4d28eb1372f98dac},
    {"FrodoKEM-976-SHAKE", 15632, 31296, 15744, 0x7f710ba0e0ec6868},
    {"FrodoKEM-1344-AES", 21520, 43088, 21632, 0xb0ac8aeaadf1bd24},
    {"FrodoKEM-1344-SHAKE", 21520, 43088, 21632, 0xe36c911bfbeb02f6},
    {"cross-rsdp-128-balanced", 77, 32, 13152, 0x36892f24bc8b3361},
    {"cross-rsdp-128-fast", 77, 32, 18432, 0x4960070d779d4dff},
    {"cross-rsdp-128-small", 77, 32, 12432, 0x7ed5de0c39df19ef},
    {"cross-rsdp-192-balanced", 115, 48, 29853, 0xdcfe2585f839281f},
    {"cross-rsdp-192-fast", 115, 48, 41406, 0xca67e896cce4738c},
    {"cross-rsdp-192-small", 115, 48, 28391, 0xcebe53fbc15b04ac},
    {"cross-rsdp-256-balanced", 153, 64, 53527, 0xc4c169449165a253},
    {"cross-rsdp-256-fast", 153, 64, 74590, 0x60f645868d273c46},
    {"cross-rsdp-256-small", 153, 64, 50818, 0x7be9d5cbd5ad015e},
    {"cross-rsdpg-128-balanced", 54, 32, 9120, 0xf2d7177f43c3bbe8},
    {"cross-rsdpg-128-fast", 54, 32, 11980, 0xf1d3bc4a31046674},
    {"cross-rsdpg-128-small", 54, 32, 8960, 0xcc0a7bc416b97ad7},
    {"cross-rsdpg-192-balanced", 83, 48, 22464, 0x1ffe534117757fbe},
    {"cross-rsdpg-192-fast", 83, 48, 26772, 0x711c73c26562653d},
    {"cross-rsdpg-192-small", 83, 48, 20452, 0x5a872a347ebc8c3c},
    {"cross-rsdpg-256-balanced", 106, 64, 40100, 0xca09f28d85576a39},
    {"cross-rsdpg-256-fast", 106, 64, 48102, 0xb2e1f6079da90f36},
    {"cross-rsdpg-256-small", 106, 64, 36454, 0x15059fa294272e92},
    {"SNOVA_24_5_4", 1016, 0, 248, 0},
    {"SNOVA_24_5_4_SHAKE", 1016, 0, 248, 0},
    {"SNOVA_24_5_4_esk", 1016, 0, 248, 0},
    {"SNOVA_24_5_4_SHAKE_esk", 1016, 0, 248, 0},
    {"SNOVA_37_17_2", 9842, 0, 124, 0},
    {"SNOVA_25_8_3", 2320, 0, 165, 0},
    {"SNOVA_56_25_2", 31266, 0, 178, 0},
    {"SNOVA_49_11_3", 6006, 0, 286, 0},
    {"SNOVA_37_8_4", 4112, 0, 376, 0},
    {"SNOVA_24_5_5", 1579, 0, 379, 0},
    {"SNOVA_60_10_4", 8016, 0, 576, 0},
    {"SNOVA_29_6_5", 2716, 0, 454, 0},
};

enum { VERSION_COUNT = sizeof versions / sizeof *versions };

/* The releases that have the SNOVA of round 2. One in development has a suffix, and may not. */
#define SNOVA_RELEASES "0.1[4-6].[0-9]"

/* These belong to the process, as liboqs does. A depth is set once its answer has been right. */
static atomic_size_t stack_depths[VERSION_COUNT];
static pthread_mutex_t proving = PTHREAD_MUTEX_INITIALIZER;

static const struct version *version_named(const char *name)
{
    for (const struct version *version = versions; version < versions + VERSION_COUNT; version++)
        if (strcmp(version->name, name) == 0)
            return version;
    return NULL;
}

bool liboqs_version_fits(const char *name, size_t public_key, size_t secret_key, size_t output)
{
    const struct version *version = version_named(name);

    if (version == NULL || public_key != version->public_key || output != version->output)
        return false;
    return version->answer != 0 ? secret_key == version->secret_key
                                : fnmatch(SNOVA_RELEASES, OQS_version(), 0) == 0;
}

static bool is_known_answer(const struct version *version, const struct liboqs_trial *trial,
                            bool succeeded)
{
    const struct algorithm *algorithm = trial->algorithm;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    uint64_t answer = 0;

    if (!EVP_Q_digest(algorithm->provider->library, "SHA256", NULL, trial->room,
                      trial->answer_bytes, digest, NULL))
        return FAIL(algorithm, ERR_R_EVP_LIB, "no SHA-256: is the default provider active too?");
    (void)OPENSSL_load_u64_be(&answer, digest);
    return (succeeded && (version->answer == 0 || answer == version->answer)) ||
           FAIL(algorithm, PROV_R_NOT_SUPPORTED,
                "the %s of liboqs %s gives other answers than the version that this name and OID "
                "mean; build the provider with liboqs 0.13 to 0.16",
                version->name, OQS_version());
}

/* Returns the depth of the stack, or 0 after an error. */
static size_t try_out(const struct algorithm *algorithm, const struct version *version,
                      bool (*work)(void *))
{
    size_t room_bytes = algorithm->public_key.most + algorithm->secret_key.most + version->output +
                        2 * (size_t)LIBOQS_MAX_SECRET_BYTES;
    struct liboqs_trial trial = {.algorithm = algorithm, .room = OPENSSL_zalloc(room_bytes)};
    struct liboqs_call call = {.work = work, .argument = &trial, .measures_stack = true};

    for (size_t index = 0; index < LIBOQS_RANDOM_BYTES; index++)
        call.random[index] = (uint8_t)index;

    bool right = (trial.room != NULL || FAIL_MEMORY(algorithm)) && liboqs_call(algorithm, &call) &&
                 is_known_answer(version, &trial, call.succeeded);
    OPENSSL_free(trial.room);
    return right ? call.stack_bytes : 0;
}

static void lock(void)
{
    (void)pthread_mutex_lock(&proving);
}

static void unlock(void)
{
    (void)pthread_mutex_unlock(&proving);
}

/* A child must find neither the lock taken nor a table of SNOVA's half filled. */
static void hold_off_fork(void)
{
    (void)pthread_atfork(lock, unlock, unlock);
}

bool liboqs_version_prove(const struct algorithm *algorithm, bool (*trial)(void *),
                          size_t *stack_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct version *version = version_named(algorithm->variant);
    atomic_size_t *depth = &stack_depths[version - versions];

    if (atomic_load(depth) == 0) {
        (void)pthread_once(&once, hold_off_fork);
        lock();
        if (atomic_load(depth) == 0)
            atomic_store(depth, try_out(algorithm, version, trial));
        unlock();
    }
    *stack_bytes = atomic_load(depth);
    return *stack_bytes != 0;
}
