/* A liboqs with one signature, which has SNOVA's fault: each kind of call fills a table on first
 * use, and a second thread goes on before it is full. Its signature is a copy of the key.
 *
 * It also names two FrodoKEMs as releases after 0.13 do, though it cannot run them. */
#include <openssl/rand.h>
#include <oqs/oqs.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { KEY_BYTES = 16, FILLING_US = 50000 };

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

OQS_SIG *OQS_SIG_new(const char *method_name)
{
    static OQS_SIG snova = {.length_public_key = KEY_BYTES,
                            .length_secret_key = KEY_BYTES,
                            .length_signature = KEY_BYTES};

    return strcmp(method_name, "SNOVA_24_5_4") == 0 ? &snova : NULL;
}

void OQS_SIG_free(OQS_SIG *sig)
{
    (void)sig;
}

OQS_STATUS OQS_SIG_keypair(const OQS_SIG *sig, uint8_t *public_key, uint8_t *secret_key)
{
    static struct table table;

    (void)RAND_bytes(secret_key, KEY_BYTES);
    memcpy(public_key, secret_key, sig->length_public_key);
    return use(&table);
}

OQS_STATUS OQS_SIG_sign(const OQS_SIG *sig, uint8_t *signature, size_t *signature_len,
                        const uint8_t *message, size_t message_len, const uint8_t *secret_key)
{
    static struct table table;

    (void)message;
    (void)message_len;
    *signature_len = sig->length_signature;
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
    return memcmp(signature, public_key, signature_len) == 0 ? use(&table) : OQS_ERROR;
}

OQS_KEM *OQS_KEM_new(const char *method_name)
{
    static OQS_KEM salted = {.length_public_key = 9616, .length_ciphertext = 9752};
    static OQS_KEM ephemeral = {.length_public_key = 15632, .length_ciphertext = 15744};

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
    return OQS_ERROR;
}

OQS_STATUS OQS_KEM_encaps(const OQS_KEM *kem, uint8_t *ciphertext, uint8_t *shared_secret,
                          const uint8_t *public_key)
{
    (void)kem, (void)ciphertext, (void)shared_secret, (void)public_key;
    return OQS_ERROR;
}

OQS_STATUS OQS_KEM_decaps(const OQS_KEM *kem, uint8_t *shared_secret, const uint8_t *ciphertext,
                          const uint8_t *secret_key)
{
    (void)kem, (void)shared_secret, (void)ciphertext, (void)secret_key;
    return OQS_ERROR;
}
/* NOLINTEND(readability-non-const-parameter) */
