/* A scheme that is only sizes and times. Its signature is a keystream that follows from the public
 * key and the message: it does not compress, any change shows, and ANYONE can forge it. A KEM's
 * ciphertext is random, and ANYONE can derive its secret from it in the same way. */
#include <string.h>
#include <time.h>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "plugin.h"

/* Hashing all of a large key could take longer than the scheme is said to. */
enum { KEY_BYTES_HASHED = 64 };

static size_t cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (size_t)now.tv_sec * 1000000000 + (size_t)now.tv_nsec;
}

/* On the thread's CPU clock, so that a busy machine slows this down as it would real work. */
static void work_until(size_t deadline_ns)
{
    while (cpu_ns() < deadline_ns)
        continue;
}

static bool derive(const struct key *key, unsigned char *out, size_t out_size, struct bytes message)
{
    static const unsigned char COUNTER[16];
    const size_t key_size = PLUGIN_OF(key->algorithm)->public_size;
    unsigned char seed[SHA256_DIGEST_LENGTH];
    int written = 0;
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    EVP_CIPHER_CTX *stream = EVP_CIPHER_CTX_new();
    memset(out, 0, out_size);
    const bool done = hash != NULL && stream != NULL && EVP_DigestInit(hash, EVP_sha256()) == 1 &&
                      EVP_DigestUpdate(hash, key->public_key.data,
                                       key_size < KEY_BYTES_HASHED ? key_size : KEY_BYTES_HASHED) &&
                      EVP_DigestUpdate(hash, message.data, message.length) == 1 &&
                      EVP_DigestFinal(hash, seed, NULL) == 1 &&
                      EVP_EncryptInit(stream, EVP_aes_256_ctr(), seed, COUNTER) == 1 &&
                      EVP_EncryptUpdate(stream, out, &written, out, (int)out_size) == 1;
    EVP_CIPHER_CTX_free(stream);
    EVP_MD_CTX_free(hash);
    return done;
}

bool made_up_keypair(const struct algorithm *algorithm, unsigned char *public_key)
{
    const size_t deadline_ns = cpu_ns() + PLUGIN_OF(algorithm)->keygen_ns;
    const bool done = algorithm_draw_random(algorithm, public_key, algorithm->public_key.most);
    work_until(deadline_ns);
    return done;
}

bool made_up_sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const size_t deadline_ns = cpu_ns() + PLUGIN_OF(key->algorithm)->sign_ns;
    *length = key->algorithm->signature.most;
    const bool done = derive(key, signature, *length, input.message);
    work_until(deadline_ns);
    return done || FAIL_MEMORY(key->algorithm);
}

bool made_up_verify(const struct key *key, struct bytes message, struct bytes signature)
{
    const size_t deadline_ns = cpu_ns() + PLUGIN_OF(key->algorithm)->verify_ns;
    const size_t size = key->algorithm->signature.most;
    unsigned char *expected = signature.length == size ? OPENSSL_malloc(size) : NULL;
    const bool verified = expected != NULL && derive(key, expected, size, message) &&
                          memcmp(expected, signature.data, size) == 0;
    OPENSSL_free(expected);
    work_until(deadline_ns);
    return verified;
}

static bool share(const struct key *key, const unsigned char *ciphertext, unsigned char *shared)
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    const struct bytes sent = {ciphertext, plugin->ciphertext_size};
    return derive(key, shared, plugin->shared_size, sent) || FAIL_MEMORY(key->algorithm);
}

bool made_up_encapsulate(const struct key *key, unsigned char *ciphertext, unsigned char *shared)
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    const size_t deadline_ns = cpu_ns() + plugin->encapsulate_ns;
    const bool done = algorithm_draw_random(key->algorithm, ciphertext, plugin->ciphertext_size) &&
                      share(key, ciphertext, shared);
    work_until(deadline_ns);
    return done;
}

bool made_up_decapsulate(const struct key *key, const unsigned char *ciphertext,
                         unsigned char *shared)
{
    const size_t deadline_ns = cpu_ns() + PLUGIN_OF(key->algorithm)->decapsulate_ns;
    const bool done = share(key, ciphertext, shared);
    work_until(deadline_ns);
    return done;
}
