/* Makes a key pair, signs a message and verifies the signature. */
#include <cross.h>
#include <stdio.h>
#include <sys/random.h>

int main(void)
{
    static const uint8_t message[] = "attack at dawn";
    static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES]; /* must be fresh for every signature */
    const cross_set *set = cross_set_by_name("CROSSrsdp128balanced");

    if (getentropy(secret_key, set->secret_key_bytes) != 0 ||
        getentropy(randomness, set->randomness_bytes) != 0) {
        perror("getentropy");
        return 1;
    }
    cross_status status =
        cross_derive_public_key(set, public_key, secret_key, set->secret_key_bytes);
    if (status == CROSS_OK)
        status = cross_sign(set, signature, message, sizeof message, secret_key,
                            set->secret_key_bytes, randomness);
    cross_wipe(secret_key, sizeof secret_key);
    cross_wipe(randomness, sizeof randomness);

    if (status == CROSS_OK)
        status = cross_verify(set, signature, set->signature_bytes, message, sizeof message,
                              public_key, set->public_key_bytes);
    printf("%s, %zu bytes: %s\n", set->name, set->signature_bytes, cross_status_text(status));
    return status != CROSS_OK;
}
