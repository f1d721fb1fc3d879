/* The board's end, on Mbed TLS. It serves if there is a file "signer", and reads the files of
 * host.c. Semihosting stands in for a network chip and a random generator: the link is the
 * emulator's standard input. What stays on the stack goes to "residue". */
#include <crosstls/fixed.h>
#include <mbedtls/hkdf.h>
#include <mbedtls/memory_buffer_alloc.h>
#include <mbedtls/psa_util.h>
#include <mbedtls/ssl.h>
#include <semihost.h>

#include "board.h"
#include "exchange.h"
#include "files.h"
#include "hash/secrets.h"
#include "meter.h"

enum { HEAP_BYTES = 12288, TLS_STACK_BYTES = HEAP_BYTES + 4096 };

_Static_assert(FIXED_SIGNATURE_BYTES == SIGNATURE_BYTES, "build this for EXCHANGE_SIGNER");

static int connection, entropy;

size_t platform_send(const uint8_t *bytes, size_t length)
{
    return length - sys_semihost_write(connection, bytes, length);
}

size_t platform_receive(uint8_t *bytes, size_t length)
{
    return length - sys_semihost_read(connection, bytes, length);
}

bool platform_random(void *unused, uint8_t *bytes, size_t length)
{
    (void)unused;
    return read(entropy, bytes, length) == (ssize_t)length;
}

static engine_message message_of(const uint8_t *hash)
{
    return (engine_message){.bytes = hash,
                            .length = HASH_BYTES,
                            .context = (const uint8_t *)EXCHANGE_CONTEXT,
                            .context_length = strlen(EXCHANGE_CONTEXT)};
}

bool platform_sign(exchange *it, const uint8_t *signing_key, const uint8_t hash[HASH_BYTES])
{
    const engine_message message = message_of(hash);
    const fixed_writer writer = {exchange_send, it};
    uint8_t randomness[FIXED_RANDOMNESS_BYTES];
    const bool done = platform_random(NULL, randomness, sizeof randomness) &&
                      fixed_sign(signing_key, &writer, &message, randomness) == ENGINE_OK;
    engine_wipe(randomness, sizeof randomness);
    return done;
}

/* SLH-DSA reads its signature in order. */
static bool read_signature(void *it, size_t offset, uint8_t *bytes, size_t length)
{
    (void)offset;
    return exchange_receive(it, bytes, length);
}

bool platform_verify(exchange *it, const uint8_t *trusted_key, const uint8_t hash[HASH_BYTES])
{
    const engine_message message = message_of(hash);
    const fixed_reader reader = {read_signature, it, SIGNATURE_BYTES};
    return fixed_verify(trusted_key, &reader, &message) == ENGINE_OK;
}

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *unused,
                                             uint8_t *bytes, size_t length, size_t *drawn)
{
    *drawn = length;
    return platform_random(unused, bytes, length) ? PSA_SUCCESS : PSA_ERROR_INSUFFICIENT_ENTROPY;
}

static int send_record(void *unused, const uint8_t *bytes, size_t length)
{
    (void)unused;
    const size_t moved = platform_send(bytes, length);
    return moved > 0 ? (int)moved : MBEDTLS_ERR_SSL_CONN_EOF;
}

static int receive_record(void *unused, uint8_t *bytes, size_t length)
{
    (void)unused;
    return (int)platform_receive(bytes, length);
}

static bool derive(uint8_t *output, const exchange *it, const char *label)
{
    return mbedtls_hkdf(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), it->hash, HASH_BYTES,
                        it->shared_secret, MCELIECE_SHARED_BYTES, (const uint8_t *)label,
                        strlen(label), output, PSK_BYTES) == 0;
}

static bool send_text(mbedtls_ssl_context *ssl, const char *text)
{
    return mbedtls_ssl_write(ssl, (const uint8_t *)text, strlen(text)) == (int)strlen(text);
}

static bool receive_text(mbedtls_ssl_context *ssl, const char *text)
{
    char got[16] = "";
    return mbedtls_ssl_read(ssl, (uint8_t *)got, sizeof got - 1) > 0 && strcmp(got, text) == 0;
}

/* config.h leaves Mbed TLS no other mode, group or cipher. */
static NOINLINE const char *talk(const exchange *it, bool serves)
{
    _Alignas(uint64_t) uint8_t heap[HEAP_BYTES];
    uint8_t psk[PSK_BYTES], identity[PSK_BYTES];
    mbedtls_ssl_config settings;
    mbedtls_ssl_context ssl;
    const char *error = "the TLS handshake failed";
    mbedtls_memory_buffer_alloc_init(heap, sizeof heap);
    mbedtls_ssl_config_init(&settings);
    mbedtls_ssl_init(&ssl);
    mbedtls_ssl_conf_rng(&settings, mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
    mbedtls_ssl_set_bio(&ssl, NULL, send_record, receive_record, NULL);
    if (psa_crypto_init() == PSA_SUCCESS && derive(psk, it, EXCHANGE_PSK_LABEL) &&
        derive(identity, it, EXCHANGE_IDENTITY_LABEL) &&
        mbedtls_ssl_config_defaults(
            &settings, serves ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT,
            MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT) == 0 &&
        mbedtls_ssl_conf_psk(&settings, psk, sizeof psk, identity, sizeof identity) == 0 &&
        mbedtls_ssl_setup(&ssl, &settings) == 0 && mbedtls_ssl_handshake(&ssl) == 0) {
        const bool done =
            serves ? receive_text(&ssl, EXCHANGE_REQUEST) && send_text(&ssl, EXCHANGE_REPLY)
                   : send_text(&ssl, EXCHANGE_REQUEST) && receive_text(&ssl, EXCHANGE_REPLY);
        error = done ? NULL : "the data did not arrive";
    }
    mbedtls_ssl_free(&ssl);
    mbedtls_ssl_config_free(&settings);
    mbedtls_psa_crypto_free();
    mbedtls_memory_buffer_alloc_free();
    return error;
}

static void connect_once(void *result)
{
    const char **error = result;
    char name[NAME_BYTES] = "";
    uint8_t key[SIGNER_SECRET_BYTES];
    load("name", name, sizeof name - 1);
    const bool serves = load("signer", key, sizeof key) == SIGNER_SECRET_BYTES;
    require(serves || load("trusted", key, sizeof key) == SIGNER_PUBLIC_BYTES,
            "the key's file is missing, or has the wrong length");
    exchange it;
    const bool agreed = (serves ? exchange_as_server : exchange_as_client)(&it, name, key);
    engine_wipe(key, sizeof key);
    *error = agreed ? talk(&it, serves) : it.error;
    engine_wipe(&it, sizeof it);
    cthash_wipe_stack_bytes(TLS_STACK_BYTES);
}

int main(void)
{
    const char *error = NULL;
    connection = sys_semihost_open(":tt", SH_OPEN_R);
    entropy = open("/dev/urandom", O_RDONLY);
    save("residue", flash_image, meter("connection", connect_once, &error, flash_image));
    require(error == NULL, error);
    return 0;
}
