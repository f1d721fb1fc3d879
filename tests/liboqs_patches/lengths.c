/* For each CROSS set, prints the claimed lengths at which liboqs accepts a valid signature. The
 * buffer always holds the whole signature, so a library that ignores the length reads safely. */
#include <oqs/oqs.h>
#include <stdio.h>
#include <string.h>

static uint8_t public_key[256], secret_key[256], signature[1 << 17];
static const uint8_t message[] = "message";

int main(void)
{
    OQS_init();
    for (int i = 0; i < OQS_SIG_alg_count(); i++) {
        const char *name = OQS_SIG_alg_identifier((size_t)i);
        if (strncmp(name, "cross-", 6) != 0)
            continue;
        OQS_SIG *scheme = OQS_SIG_new(name);
        size_t n = 0;
        if (scheme == NULL || scheme->keypair(public_key, secret_key) != OQS_SUCCESS ||
            scheme->sign(signature, &n, message, sizeof message, secret_key) != OQS_SUCCESS)
            return 1;

        const size_t lengths[] = {0, 1, n - 1, n, n + 1};
        const char *const labels[] = {"0", "1", "n-1", "n", "n+1"};
        printf("%s", name);
        for (size_t j = 0; j < sizeof lengths / sizeof *lengths; j++) {
            if (scheme->verify(message, sizeof message, signature, lengths[j], public_key) == 0)
                printf(" %s", labels[j]);
        }
        printf("\n");
        OQS_SIG_free(scheme);
    }
    return 0;
}
