/* Makes a key pair, signs a message and verifies the signature. */
#include <cross.h>
#include <stdio.h>

int main(void)
{
    static const uint8_t message[] = "attack at dawn";
    static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    const cross_set *set = cross_set_by_name("CROSSrsdp128balanced");

    cross_status status = cross_generate(set, public_key, secret_key);
    if (status == CROSS_OK)
        status = cross_sign_hedged(set, signature, message, sizeof message, secret_key,
                                   set->secret_key_bytes);
    cross_wipe(secret_key, sizeof secret_key);

    if (status == CROSS_OK)
        status = cross_verify(set, signature, set->signature_bytes, message, sizeof message,
                              public_key, set->public_key_bytes);
    printf("%s, %zu bytes: %s\n", set->name, set->signature_bytes, cross_status_text(status));
    return status != CROSS_OK;
}
