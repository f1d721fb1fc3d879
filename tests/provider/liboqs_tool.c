/* provider-liboqs: stock liboqs on raw files, with no provider in between.
 *
 *   provider-liboqs ALGORITHM keypair SECRET PUBLIC
 *   provider-liboqs ALGORITHM sign SECRET MESSAGE SIGNATURE
 *   provider-liboqs ALGORITHM verify PUBLIC MESSAGE SIGNATURE
 *   provider-liboqs ALGORITHM encapsulate PUBLIC CIPHERTEXT SHARED
 *   provider-liboqs ALGORITHM decapsulate SECRET CIPHERTEXT SHARED */
#include <oqs/oqs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 4 << 20 };

static uint8_t key[MAX_FILE_BYTES];
static uint8_t message[MAX_FILE_BYTES];
static uint8_t result[MAX_FILE_BYTES];

static void require(bool condition)
{
    if (!condition)
        _Exit(EXIT_FAILURE);
}

static size_t load(const char *path, uint8_t *data)
{
    FILE *file = fopen(path, "rb");

    require(file != NULL);

    size_t length = fread(data, 1, MAX_FILE_BYTES, file);
    require(fclose(file) == 0);
    return length;
}

static void save(const char *path, const uint8_t *data, size_t length)
{
    FILE *file = fopen(path, "wb");

    require(file != NULL);
    require(fwrite(data, 1, length, file) == length);
    require(fclose(file) == 0);
}

static void exchange(const OQS_KEM *kem, int argc, char **argv)
{
    if (strcmp(argv[2], "keypair") == 0) {
        require(OQS_KEM_keypair(kem, result, key) == OQS_SUCCESS);
        save(argv[3], key, kem->length_secret_key);
        save(argv[4], result, kem->length_public_key);
        return;
    }
    if (strcmp(argv[2], "encapsulate") == 0) {
        require(argc == 6 && load(argv[3], key) == kem->length_public_key);
        require(OQS_KEM_encaps(kem, message, result, key) == OQS_SUCCESS);
        save(argv[4], message, kem->length_ciphertext);
    } else {
        require(argc == 6 && load(argv[3], key) == kem->length_secret_key);
        require(load(argv[4], message) == kem->length_ciphertext);
        require(OQS_KEM_decaps(kem, result, message, key) == OQS_SUCCESS);
    }
    save(argv[5], result, kem->length_shared_secret);
}

int main(int argc, char **argv)
{
    OQS_init();
    require(argc >= 5);

    OQS_KEM *kem = OQS_KEM_new(argv[1]);
    if (kem != NULL) {
        exchange(kem, argc, argv);
        OQS_KEM_free(kem);
        return EXIT_SUCCESS;
    }

    OQS_SIG *scheme = OQS_SIG_new(argv[1]);
    size_t length = 0;

    require(scheme != NULL);
    if (strcmp(argv[2], "keypair") == 0) {
        require(OQS_SIG_keypair(scheme, result, key) == OQS_SUCCESS);
        save(argv[3], key, scheme->length_secret_key);
        save(argv[4], result, scheme->length_public_key);
    } else if (strcmp(argv[2], "sign") == 0) {
        require(argc == 6 && load(argv[3], key) == scheme->length_secret_key);
        require(OQS_SIG_sign(scheme, result, &length, message, load(argv[4], message), key) ==
                OQS_SUCCESS);
        save(argv[5], result, length);
    } else {
        require(argc == 6 && load(argv[3], key) == scheme->length_public_key);
        length = load(argv[5], result);
        require(OQS_SIG_verify(scheme, message, load(argv[4], message), result, length, key) ==
                OQS_SUCCESS);
    }
    OQS_SIG_free(scheme);
    return EXIT_SUCCESS;
}
