/* Signs "a", "a" and "b" with a system generator that has stuck, and prints each salt. */
#include <oqs/oqs.h>
#include <stdio.h>
#include <string.h>

int getentropy(void *buffer, size_t length);

int getentropy(void *buffer, size_t length)
{
    memset(buffer, 7, length);
    return 0;
}

int main(void)
{
    static uint8_t public_key[200], secret_key[200], signature[20000];
    size_t length = 0;
    OQS_SIG *scheme = OQS_SIG_new("cross-rsdpg-128-fast");
    if (scheme == NULL || OQS_SIG_keypair(scheme, public_key, secret_key) != OQS_SUCCESS)
        return 1;
    for (const uint8_t *message = (const uint8_t *)"aab"; *message != 0; message++) {
        if (OQS_SIG_sign(scheme, signature, &length, message, 1, secret_key) != OQS_SUCCESS)
            return 1;
        for (size_t i = 0; i < 16; i++)
            printf("%02x", signature[i]);
        printf("\n");
    }
    OQS_SIG_free(scheme);
    return 0;
}
