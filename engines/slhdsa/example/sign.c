/* Makes a key pair, signs a message with a context, and verifies the signature. */
#include <slhdsa.h>
#include <stdio.h>

int main(void)
{
    static const uint8_t text[] = "release 1.0", context[] = "firmware";
    static uint8_t signature[SLHDSA_MAX_SIGNATURE_BYTES];
    uint8_t secret_key[SLHDSA_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[SLHDSA_MAX_PUBLIC_KEY_BYTES];
    const slhdsa_set *set = slhdsa_set_by_name("SLH-DSA-SHA2-128f");
    const slhdsa_message message = {text, sizeof text - 1, context, sizeof context - 1,
                                    SLHDSA_PURE};

    slhdsa_status status = slhdsa_generate(set, public_key, secret_key);
    if (status == SLHDSA_OK)
        status = slhdsa_sign(set, signature, &message, secret_key, set->secret_key_bytes);
    slhdsa_wipe(secret_key, sizeof secret_key);

    if (status == SLHDSA_OK)
        status = slhdsa_verify(set, signature, set->signature_bytes, &message, public_key,
                               set->public_key_bytes);
    printf("%s, %zu bytes: %s\n", set->name, set->signature_bytes, slhdsa_status_text(status));
    return status != SLHDSA_OK;
}
