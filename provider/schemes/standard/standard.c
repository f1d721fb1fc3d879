#include "schemes/standard/standard.h"

#include "core/provider.h"
#include "schemes/native.h"
#include "schemes/pair.h"

#include <openssl/core_names.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ",: \t"
#define EVERY_FAMILY "ML-DSA,ML-KEM,X25519"

enum { ML_DSA, ML_KEM, X25519, FAMILIES };

static const struct {
    const char *name;
    const char *bare_name; /* as in OpenSSL's other names, MLDSA44 and MLKEM768 */
    const char *any_set;
} families[FAMILIES] = {
    [ML_DSA] = {"ML-DSA", "MLDSA", "ML-DSA-44"},
    [ML_KEM] = {"ML-KEM", "MLKEM", "ML-KEM-512"},
    [X25519] = {"X25519", "X25519", NULL},
};

static bool is_built(size_t family)
{
    engine_set set;

    return family == X25519 ? x25519_scheme.open(&(struct algorithm){0})
                            : engine_set_named(&set, families[family].any_set, NULL) == ENGINE_OK;
}

static bool read_word(const struct provider *provider, const char *word, bool on[FAMILIES])
{
    bool is_all = strcasecmp(word, "all") == 0;

    for (size_t family = 0; family < FAMILIES; family++) {
        if (is_all) {
            on[family] = is_built(family);
        } else if (strcasecmp(word, families[family].name) == 0 ||
                   strcasecmp(word, families[family].bare_name) == 0) {
            on[family] = true;
            return is_built(family) ||
                   REFUSE_TO_LOAD(provider, "accelerate = %s: this module was built without %s",
                                  word, family == X25519 ? "s2n-bignum" : "the lattice engine");
        }
    }
    return is_all || REFUSE_TO_LOAD(provider,
                                    "accelerate = %s: choose none, all, or a list of ML-DSA, "
                                    "ML-KEM and X25519",
                                    word);
}

bool standard_configure(struct provider *provider)
{
    char **text = &provider->settings.text.accelerate;
    char in_force[sizeof "," EVERY_FAMILY] = "";
    bool on[FAMILIES] = {false};
    char *rest = NULL;

    if (strcasecmp(*text, "none") != 0) {
        const char *word = strtok_r(*text, SEPARATORS, &rest);

        do {
            if (!read_word(provider, word != NULL ? word : "", on))
                return false;
        } while (word != NULL && (word = strtok_r(NULL, SEPARATORS, &rest)) != NULL);
    }
    for (size_t family = 0, used = 0; family < FAMILIES; family++)
        if (on[family])
            used += (size_t)snprintf(in_force + used, sizeof in_force - used, ",%s",
                                     families[family].name);
    OPENSSL_free(*text);
    *text = OPENSSL_strdup(*in_force != '\0' ? in_force + 1 : "none");
    return *text != NULL || REFUSE_TO_LOAD(provider, "out of memory");
}

bool standard_is_on(const struct provider *provider, const char *family)
{
    return strstr(provider->settings.text.accelerate, family) != NULL;
}

/* OpenSSL's ML-DSA is deterministic for 1 alone, and its SLH-DSA for anything but 0. */
static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const OSSL_PARAM *asked =
        OSSL_PARAM_locate_const(input.options, OSSL_SIGNATURE_PARAM_DETERMINISTIC);
    engine_signing how = native_signing(input);
    int value = 0;

    how.deterministic = how.deterministic && OSSL_PARAM_get_int(asked, &value) && value == 1;
    return native_sign_with(key, input, how, signature, length);
}

static bool open_lattice(struct algorithm *algorithm)
{
    struct native *native = native_open(algorithm, algorithm->name, 0);
    unsigned long number = strtoul(strrchr(algorithm->name, '-') + 1, NULL, 10);

    if (native == NULL)
        return false;

    bool signs = algorithm_signs(algorithm);
    algorithm->secret_key.least = native->set.seed_bytes;
    algorithm->key_bits = (unsigned)(signs ? 8 * algorithm->public_key.most : number);
    (void)snprintf(algorithm->alias, sizeof algorithm->alias, signs ? "mldsa%lu" : "MLKEM%lu",
                   number);
    native->ignores_unused_context = true;
    native->scheme.sign = signs ? sign : NULL;
    native->scheme.decode_private = NULL;
    native->scheme.stands_in = true;
    native->scheme.refuses_digest = true;
    return true;
}

static bool open_row(struct algorithm *algorithm)
{
    bool is_lattice = strncmp(algorithm->name, "ML-", strlen("ML-")) == 0;

    algorithm->tls_circle = OPENSSLS_OWN;
    for (size_t family = 0; family < FAMILIES; family++)
        if (strstr(algorithm->variant, families[family].name) != NULL &&
            !standard_is_on(algorithm->provider, families[family].name))
            return false;
    algorithm->key_manager = standard_key_manager(algorithm);
    if (is_lattice)
        return open_lattice(algorithm);
    if (strcmp(algorithm->name, "X25519") == 0)
        return algorithm_open_as(algorithm, &x25519_scheme);
    algorithm->variant = "ML-KEM-768+X25519";
    algorithm->key_bits = 768;
    return algorithm_open_as(algorithm, &group_hybrid_scheme);
}

const struct scheme standard_scheme = {.open = open_row};
