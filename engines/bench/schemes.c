/* Any scheme of the providers that OPENSSL_CONF loads, with a key that stays loaded. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

enum { SECRET_ROOM = 1 << 16 };

typedef struct scheme {
    evp_key evp;
    char properties[80];
    engine_kind kind;
    operation task;
    uint8_t *result; /* the last signature or ciphertext */
    size_t room, length;
} scheme;

static bool run(void *context)
{
    static uint8_t secret[SECRET_ROOM];
    scheme *it = context;
    if (it->task == SIGN || it->task == ENCAPSULATE)
        it->length = it->room;
    return evp_use(&it->evp, it->task, it->result, &it->length, secret, sizeof secret);
}

/* Names are OpenSSL's, or RSA-BITS, or ECDSA-P256 and the like. */
static EVP_PKEY_CTX *start_keygen(const char *name, const char *properties)
{
    const bool rsa = strncmp(name, "RSA-", 4) == 0;
    const bool ecdsa = strncmp(name, "ECDSA-P", 7) == 0;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL,
                                                       rsa     ? "RSA"
                                                       : ecdsa ? "EC"
                                                               : name,
                                                       properties);
    char curve[16];
    (void)snprintf(curve, sizeof curve, "P-%s", ecdsa ? name + 7 : "");
    if (context == NULL || EVP_PKEY_keygen_init(context) != 1 ||
        (rsa && EVP_PKEY_CTX_ctrl_str(context, "rsa_keygen_bits", name + 4) <= 0) ||
        (ecdsa && EVP_PKEY_CTX_set_group_name(context, curve) != 1))
        fail("cannot generate a key for", name);
    return context;
}

/* `text` is NAME[@PROVIDER], then any OPTION:VALUE of `genpkey -pkeyopt`, with spaces between. */
static void generate_key(scheme *it, const char *text)
{
    char *words = strdup(text);
    char *name = words ? strtok(words, " ") : NULL;
    if (name == NULL)
        fail("this names no scheme", text);
    char *provider = strchr(name, '@');
    if (provider != NULL) {
        *provider++ = '\0';
        (void)snprintf(it->properties, sizeof it->properties, "provider=%s", provider);
    }
    it->evp.properties = it->properties;
    EVP_PKEY_CTX *context = start_keygen(name, it->properties);
    for (char *option; (option = strtok(NULL, " ")) != NULL;) {
        char *value = strchr(option, ':');
        if (value != NULL)
            *value++ = '\0';
        if (value == NULL || EVP_PKEY_CTX_ctrl_str(context, option, value) <= 0)
            fail("key generation refused the option", option);
    }
    if (EVP_PKEY_generate(context, &it->evp.key) != 1)
        fail("cannot generate a key for", text);
    EVP_PKEY_CTX_free(context);
    free(words);
}

/* A key that can do both, as RSA's, signs. */
static void prepare(scheme *it, const char *text)
{
    generate_key(it, text);
    it->room = (size_t)EVP_PKEY_get_size(it->evp.key);
    it->result = allocate(it->room);
    it->task = SIGN;
    it->kind = run(it) ? ENGINE_SIGNATURE : ENGINE_KEM;
    it->task = ENCAPSULATE;
    if (it->kind == ENGINE_KEM && !run(it))
        fail("cannot sign or encapsulate with", text);
    ERR_clear_error();
}

/* A contestant's name is its place among `names`, whose text may not suit JSON. */
void race_schemes(char *const names[])
{
    size_t count = 0;
    while (names[count] != NULL)
        count++;
    if (count == 0)
        fail("nothing to time", "name at least one scheme");
    const engine_set any = set_named("CROSSrsdp128fast");
    describe(&any);
    scheme *schemes = allocate(count * sizeof *schemes);
    for (size_t i = 0; i < count; i++)
        prepare(&schemes[i], names[i]);
    for (operation task = SIGN; task <= DECAPSULATE; task++) {
        for (size_t i = 0; i < count; i++) {
            char place[24];
            (void)snprintf(place, sizeof place, "%zu", i);
            schemes[i].task = task;
            if ((schemes[i].kind == ENGINE_KEM) == (task >= ENCAPSULATE))
                enter((contestant){run, .context = &schemes[i]}, place, "");
        }
        compete("schemes", operation_names[task], given.seconds, clock_read);
    }
    for (size_t i = 0; i < count; i++) {
        EVP_PKEY_free(schemes[i].evp.key);
        free(schemes[i].result);
    }
    free(schemes);
}
