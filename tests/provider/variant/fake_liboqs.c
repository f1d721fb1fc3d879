/* A later liboqs. Its SNOVA has the real one's sizes and fault: each kind of call fills a table on
 * first use, and a second thread goes on before it is full. A signature is a copy of the key.
 *
 * MAYO-1 has the sizes of round 3. MAYO-3 and a FrodoKEM work, and keep their sizes, but are other
 * schemes. The variable FAKE_LIBOQS_VERSION is the release. */
#include <oqs/oqs.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEY_BYTES = 24, DRAWN_BYTES = 300, FILLING_US = 50000 };

struct table {
    atomic_bool started;
    atomic_bool full;
};

static OQS_STATUS use(struct table *table)
{
    if (!atomic_exchange(&table->started, true)) {
        usleep(FILLING_US);
        atomic_store(&table->full, true);
    }
    return atomic_load(&table->full) ? OQS_SUCCESS : OQS_ERROR;
}

void OQS_init(void)
{
}

const char *OQS_version(void)
{
    const char *version = getenv("FAKE_LIBOQS_VERSION");

    return version != NULL ? version : "0.15.0";
}

static void (*draw)(uint8_t *, size_t);

void OQS_randombytes_custom_algorithm(void (*algorithm_ptr)(uint8_t *, size_t))
{
    draw = algorithm_ptr;
}

OQS_STATUS OQS_randombytes_switch_algorithm(const char *algorithm)
{
    (void)algorithm;
    return OQS_SUCCESS;
}

#define SIGNATURE(name, public_bytes, secret_bytes, signature_bytes)                               \
    {                                                                                              \
        .method_name = (name), .length_public_key = (public_bytes),                                \
        .length_secret_key = (secret_bytes), .length_signature = (signature_bytes)                 \
    }

OQS_SIG *OQS_SIG_new(const char *method_name)
{
    static OQS_SIG schemes[] = {SIGNATURE("SNOVA_24_5_4", 1016, 48, 248),
                                SIGNATURE("MAYO-1", 1456, 24, 464),
                                SIGNATURE("MAYO-3", 2986, 32, 681)};

    for (size_t index = 0; index < sizeof schemes / sizeof *schemes; index++)
        if (strcmp(method_name, schemes[index].method_name) == 0)
            return &schemes[index];
    return NULL;
}

void OQS_SIG_free(OQS_SIG *sig)
{
    (void)sig;
}

OQS_STATUS OQS_SIG_keypair(const OQS_SIG *sig, uint8_t *public_key, uint8_t *secret_key)
{
    static struct table table;

    memset(public_key, 0, sig->length_public_key);
    draw(public_key, DRAWN_BYTES); /* more than the provider has ready */
    memcpy(secret_key, public_key, sig->length_secret_key);
    return use(&table);
}

OQS_STATUS OQS_SIG_sign(const OQS_SIG *sig, uint8_t *signature, size_t *signature_len,
                        const uint8_t *message, size_t message_len, const uint8_t *secret_key)
{
    static struct table table;

    (void)message;
    (void)message_len;
    *signature_len = sig->length_signature;
    memset(signature, 0, *signature_len);
    memcpy(signature, secret_key, KEY_BYTES);
    return use(&table);
}

OQS_STATUS OQS_SIG_verify(const OQS_SIG *sig, const uint8_t *message, size_t message_len,
                          const uint8_t *signature, size_t signature_len, const uint8_t *public_key)
{
    static struct table table;

    (void)sig;
    (void)message;
    (void)message_len;
    (void)signature_len;
    return memcmp(signature, public_key, KEY_BYTES) == 0 ? use(&table) : OQS_ERROR;
}

OQS_KEM *OQS_KEM_new(const char *method_name)
{
    static OQS_KEM salted = {
        .length_public_key = 9616, .length_secret_key = 19888, .length_ciphertext = 9752};
    static OQS_KEM ephemeral = {
        .length_public_key = 15632, .length_secret_key = 31296, .length_ciphertext = 15744};

    if (strcmp(method_name, "FrodoKEM-640-AES") == 0)
        return &salted;
    return strcmp(method_name, "eFrodoKEM-976-AES") == 0 ? &ephemeral : NULL;
}

void OQS_KEM_free(OQS_KEM *kem)
{
    (void)kem;
}

/* NOLINTBEGIN(readability-non-const-parameter): the declarations are liboqs's */
OQS_STATUS OQS_KEM_keypair(const OQS_KEM *kem, uint8_t *public_key, uint8_t *secret_key)
{
    (void)kem, (void)public_key, (void)secret_key;
    return OQS_SUCCESS;
}

OQS_STATUS OQS_KEM_encaps(const OQS_KEM *kem, uint8_t *ciphertext, uint8_t *shared_secret,
                          const uint8_t *public_key)
{
    (void)kem, (void)ciphertext, (void)shared_secret, (void)public_key;
    return OQS_SUCCESS;
}

OQS_STATUS OQS_KEM_decaps(const OQS_KEM *kem, uint8_t *shared_secret, const uint8_t *ciphertext,
                          const uint8_t *secret_key)
{
    (void)kem, (void)shared_secret, (void)ciphertext, (void)secret_key;
    return OQS_SUCCESS;
}
/* NOLINTEND(readability-non-const-parameter) */
