/* Usage: mceliece-tls keys|client|server
 * The host's end, with OpenSSL's own SLH-DSA, HKDF and TLS. Standard input is the connection.
 * `keys` writes the files "signer" and "trusted". A server reads the first, a client the second,
 * and both read the server's "name". */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <signal.h>

#include "exchange.h"
#include "files.h"

static uint8_t psk[PSK_BYTES], identity[PSK_BYTES], signature[SIGNATURE_BYTES];
static char signing_context[] = EXCHANGE_CONTEXT;
static const OSSL_PARAM signing[] = {
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, signing_context,
                            sizeof signing_context - 1),
    OSSL_PARAM_END,
};

size_t platform_send(const uint8_t *bytes, size_t length)
{
    const ssize_t moved = write(STDIN_FILENO, bytes, length);
    return (size_t)MAX(moved, 0);
}

size_t platform_receive(uint8_t *bytes, size_t length)
{
    const ssize_t moved = read(STDIN_FILENO, bytes, length);
    return (size_t)MAX(moved, 0);
}

bool platform_random(void *unused, uint8_t *bytes, size_t length)
{
    (void)unused;
    return RAND_priv_bytes(bytes, (int)length) == 1;
}

bool platform_sign(exchange *it, const uint8_t *signing_key, const uint8_t hash[HASH_BYTES])
{
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key_ex(NULL, EXCHANGE_SIGNER, NULL, signing_key,
                                                    SIGNER_SECRET_BYTES);
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    size_t length = sizeof signature;
    const bool done = key != NULL && state != NULL &&
                      EVP_DigestSignInit_ex(state, NULL, NULL, NULL, NULL, key, signing) == 1 &&
                      EVP_DigestSign(state, signature, &length, hash, HASH_BYTES) == 1;
    EVP_MD_CTX_free(state);
    EVP_PKEY_free(key);
    return done && exchange_send(it, signature, length);
}

bool platform_verify(exchange *it, const uint8_t *trusted_key, const uint8_t hash[HASH_BYTES])
{
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(NULL, EXCHANGE_SIGNER, NULL, trusted_key,
                                                   SIGNER_PUBLIC_BYTES);
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    const bool holds = key != NULL && state != NULL &&
                       exchange_receive(it, signature, sizeof signature) &&
                       EVP_DigestVerifyInit_ex(state, NULL, NULL, NULL, NULL, key, signing) == 1 &&
                       EVP_DigestVerify(state, signature, sizeof signature, hash, HASH_BYTES) == 1;
    EVP_MD_CTX_free(state);
    EVP_PKEY_free(key);
    return holds;
}

static void make_keys(void)
{
    uint8_t secret_key[SIGNER_SECRET_BYTES], public_key[SIGNER_PUBLIC_BYTES];
    size_t secret_bytes = sizeof secret_key, public_bytes = sizeof public_key;
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, EXCHANGE_SIGNER);
    require(key != NULL && EVP_PKEY_get_raw_private_key(key, secret_key, &secret_bytes) == 1 &&
                EVP_PKEY_get_raw_public_key(key, public_key, &public_bytes) == 1,
            "OpenSSL made no key");
    save("signer", secret_key, secret_bytes);
    save("trusted", public_key, public_bytes);
    engine_wipe(secret_key, sizeof secret_key);
    EVP_PKEY_free(key);
}

static bool derive(uint8_t *output, const exchange *it, const char *label)
{
    EVP_PKEY_CTX *state = EVP_PKEY_CTX_new_from_name(NULL, "HKDF", NULL);
    size_t length = PSK_BYTES;
    const bool done =
        state != NULL && EVP_PKEY_derive_init(state) == 1 &&
        EVP_PKEY_CTX_set_hkdf_md(state, EVP_sha256()) == 1 &&
        EVP_PKEY_CTX_set1_hkdf_salt(state, it->hash, HASH_BYTES) == 1 &&
        EVP_PKEY_CTX_set1_hkdf_key(state, it->shared_secret, MCELIECE_SHARED_BYTES) == 1 &&
        EVP_PKEY_CTX_add1_hkdf_info(state, (const uint8_t *)label, (int)strlen(label)) == 1 &&
        EVP_PKEY_derive(state, output, &length) == 1;
    EVP_PKEY_CTX_free(state);
    return done;
}

static int new_session(SSL *ssl, SSL_SESSION **session)
{
    static const uint8_t chacha20_poly1305[] = {0x13, 0x03};
    *session = SSL_SESSION_new();
    return *session != NULL && SSL_SESSION_set1_master_key(*session, psk, sizeof psk) &&
           SSL_SESSION_set_cipher(*session, SSL_CIPHER_find(ssl, chacha20_poly1305)) &&
           SSL_SESSION_set_protocol_version(*session, TLS1_3_VERSION);
}

static int offer_psk(SSL *ssl, const EVP_MD *hash, const uint8_t **name, size_t *length,
                     SSL_SESSION **session)
{
    (void)hash;
    *name = identity;
    *length = sizeof identity;
    return new_session(ssl, session);
}

static int find_psk(SSL *ssl, const uint8_t *name, size_t length, SSL_SESSION **session)
{
    return length == sizeof identity && CRYPTO_memcmp(name, identity, length) == 0 &&
           new_session(ssl, session);
}

static bool send_text(SSL *ssl, const char *text)
{
    return SSL_write(ssl, text, (int)strlen(text)) > 0;
}

static bool receive_text(SSL *ssl, const char *text)
{
    char got[16] = "";
    return SSL_read(ssl, got, sizeof got - 1) > 0 && strcmp(got, text) == 0;
}

/* A server has no certificate, and a client trusts none, so only the PSK can succeed. */
static const char *talk(bool serves)
{
    SSL_CTX *settings = SSL_CTX_new(serves ? TLS_server_method() : TLS_client_method());
    SSL *ssl = SSL_new(settings);
    const char *error = "the TLS handshake failed";
    if (ssl != NULL && SSL_set_min_proto_version(ssl, TLS1_3_VERSION) &&
        SSL_set_ciphersuites(ssl, "TLS_CHACHA20_POLY1305_SHA256") &&
        SSL_set1_groups_list(ssl, "X25519") && SSL_set_num_tickets(ssl, 0) &&
        SSL_set_fd(ssl, STDIN_FILENO)) {
        SSL_set_verify(ssl, serves ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
        SSL_set_psk_use_session_callback(ssl, offer_psk);
        SSL_set_psk_find_session_callback(ssl, find_psk);
        if ((serves ? SSL_accept(ssl) : SSL_connect(ssl)) == 1 && SSL_session_reused(ssl) &&
            SSL_get_negotiated_group(ssl) == NID_X25519) {
            printf("%s, %s, %s\n", SSL_get_version(ssl), SSL_get_cipher_name(ssl),
                   SSL_get0_group_name(ssl));
            const bool done =
                serves ? receive_text(ssl, EXCHANGE_REQUEST) && send_text(ssl, EXCHANGE_REPLY)
                       : send_text(ssl, EXCHANGE_REQUEST) && receive_text(ssl, EXCHANGE_REPLY);
            error = done ? NULL : "the data did not arrive";
        }
    }
    ERR_print_errors_fp(stdout);
    SSL_free(ssl);
    SSL_CTX_free(settings);
    return error;
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    if (strcmp(mode, "keys") == 0) {
        make_keys();
        return 0;
    }
    const bool serves = strcmp(mode, "server") == 0;
    require(serves || strcmp(mode, "client") == 0, "usage: mceliece-tls keys|client|server");
    char name[NAME_BYTES] = "";
    uint8_t key[SIGNER_SECRET_BYTES];
    load("name", name, sizeof name - 1);
    require(load(serves ? "signer" : "trusted", key, sizeof key) ==
                (serves ? SIGNER_SECRET_BYTES : SIGNER_PUBLIC_BYTES),
            "the key's file is missing, or has the wrong length");

    exchange it;
    const bool agreed = (serves ? exchange_as_server : exchange_as_client)(&it, name, key);
    engine_wipe(key, sizeof key);
    const char *error = it.error;
    if (agreed &&
        !(derive(psk, &it, EXCHANGE_PSK_LABEL) && derive(identity, &it, EXCHANGE_IDENTITY_LABEL)))
        error = "HKDF failed";
    engine_wipe(&it, sizeof it);
    if (error == NULL)
        error = talk(serves);
    engine_wipe(psk, sizeof psk);
    require(error == NULL, error);
    return 0;
}
