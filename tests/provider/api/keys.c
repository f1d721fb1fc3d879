#include "support.h"

#include <openssl/encoder.h>
#include <openssl/objects.h>
#include <openssl/x509.h>
#include <stdlib.h>

static bool is_refused(int selection, OSSL_PARAM params[], const char *cause)
{
    return import_key(selection, params) == NULL && has_error(cause);
}

static void seed_yields_public_key(EVP_PKEY *key)
{
    struct blob seed = key_part(key, "priv");
    EVP_PKEY *imports[] = {
        import_key(EVP_PKEY_KEYPAIR, PARAMS(OCTETS("priv", seed))),
        import_key(EVP_PKEY_KEYPAIR, PARAMS(OCTETS("seed", seed))),
        EVP_PKEY_new_raw_private_key_ex(NULL, algorithm, NULL, seed.data, seed.length),
    };
    struct blob expected = key_part(key, "pub");

    for (size_t index = 0; index < 3; index++) {
        CHECK(imports[index] != NULL);

        struct blob derived = key_part(imports[index], "pub");
        CHECK(same(derived, expected) && signs_for(imports[index], key));
        free(derived.data);
        EVP_PKEY_free(imports[index]);
    }
    free(expected.data);
    free(seed.data);
}

static void export_and_import(EVP_PKEY *key)
{
    OSSL_PARAM *both = NULL;
    OSSL_PARAM *public_only = NULL;

    CHECK(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &both));
    CHECK(EVP_PKEY_todata(key, EVP_PKEY_PUBLIC_KEY, &public_only));
    CHECK(OSSL_PARAM_locate(public_only, "priv") == NULL);

    EVP_PKEY *pair = import_key(EVP_PKEY_KEYPAIR, both);
    EVP_PKEY *stripped = import_key(EVP_PKEY_PUBLIC_KEY, both);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(pair != NULL && stripped != NULL && signs_for(pair, stripped));
    struct blob out = new_blob((size_t)EVP_PKEY_get_size(key));
    REFUSED(EVP_DigestSignInit(context, NULL, NULL, NULL, stripped) &&
                EVP_DigestSign(context, out.data, &out.length, NULL, 0),
            "no private half");
    free(out.data);
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(stripped);
    EVP_PKEY_free(pair);
    OSSL_PARAM_free(public_only);
    OSSL_PARAM_free(both);
}

static void bad_imports(EVP_PKEY *key)
{
    EVP_PKEY *other = new_key();
    struct blob secret = key_part(key, "priv");
    struct blob own = key_part(key, "pub");
    struct blob foreign = key_part(other, "pub");
    struct blob cut = {secret.data, secret.length - 1};
    const int pair = EVP_PKEY_KEYPAIR;

    CHECK(is_refused(pair, PARAMS(OCTETS("priv", secret), OCTETS("pub", foreign)), "not match"));
    CHECK(is_refused(pair, PARAMS(OCTETS("priv", cut)), "the private key has"));
    CHECK(is_refused(pair, PARAMS(OCTETS("pub", TEXT(""))), "the public key has 0 bytes"));
    CHECK(is_refused(pair, PARAMS(OCTETS("pub", own), OCTETS("encoded-pub-key", foreign)),
                     "contradicts"));
    CHECK(is_refused(pair, PARAMS(OCTETS("group", own)), "neither"));
    CHECK(is_refused(pair, PARAMS(OSSL_PARAM_utf8_string("pub", "text", 4)), "octet string"));
    CHECK(is_refused(EVP_PKEY_PUBLIC_KEY, PARAMS(OCTETS("priv", secret)), "neither"));
    free(foreign.data);
    free(own.data);
    free(secret.data);
    EVP_PKEY_free(other);
}

static void keys_ignore_unknown_parameters(EVP_PKEY *key)
{
    const OSSL_PARAM unknown = OSSL_PARAM_utf8_string("of-a-later-release", "text", 4);
    const OSSL_PARAM properties = OSSL_PARAM_utf8_string("properties", "?fips=no", 8);
    struct blob own = key_part(key, "pub");
    EVP_PKEY *imported =
        import_key(EVP_PKEY_PUBLIC_KEY, PARAMS(unknown, OCTETS("pub", own), properties));
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    EVP_PKEY *generated = NULL;

    CHECK(imported != NULL && EVP_PKEY_set_params(imported, PARAMS(unknown, properties)));
    CHECK(signs_for(key, imported));
    CHECK(EVP_PKEY_keygen_init(context) == 1);
    CHECK(EVP_PKEY_CTX_set_params(context, PARAMS(unknown, properties)));
    CHECK(EVP_PKEY_keygen(context, &generated) == 1 && signs_for(generated, generated));
    EVP_PKEY_free(generated);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(imported);
    free(own.data);
}

static void noncanonical_public_key(EVP_PKEY *key)
{
    struct blob public_key = key_part(key, "pub");

    /* Sixteen set bits hold a whole element of all ones, which neither field has. */
    memset(public_key.data + public_key.length - 4, 0xff, 2);
    CHECK(is_refused(EVP_PKEY_PUBLIC_KEY, PARAMS(OCTETS("pub", public_key)), "canonical"));
    free(public_key.data);
}

static void seeded_generation(EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    struct blob seed = key_part(key, "seed");
    EVP_PKEY *seeded = NULL;
    EVP_PKEY *next = NULL;

    CHECK(EVP_PKEY_keygen_init(context) == 1);
    REFUSED(EVP_PKEY_CTX_set_params(context, PARAMS(OCTETS("seed", TEXT("short")))), "5 bytes");
    CHECK(EVP_PKEY_CTX_set_params(context, PARAMS(OCTETS("seed", seed))));
    CHECK(EVP_PKEY_keygen(context, &seeded) == 1 && EVP_PKEY_eq(seeded, key) == 1);
    CHECK(EVP_PKEY_keygen(context, &next) == 1 && EVP_PKEY_eq(next, key) == 0);
    EVP_PKEY_free(next);
    EVP_PKEY_free(seeded);
    free(seed.data);
    EVP_PKEY_CTX_free(context);
}

static void duplicate_and_compare(EVP_PKEY *key)
{
    EVP_PKEY *original = new_key();
    EVP_PKEY *copy = EVP_PKEY_dup(original);
    EVP_PKEY *other_type = EVP_PKEY_Q_keygen(NULL, NULL, "CROSSrsdp256fast");

    CHECK(copy != NULL && EVP_PKEY_eq(copy, original) == 1);
    CHECK(EVP_PKEY_eq(copy, key) == 0 && EVP_PKEY_parameters_eq(copy, key) == 1);
    CHECK(other_type != NULL && EVP_PKEY_eq(copy, other_type) != 1);
    EVP_PKEY_free(original);
    CHECK(signs_for(copy, copy) && !signs_for(copy, key));
    EVP_PKEY_free(other_type);
    EVP_PKEY_free(copy);
}

static void validation(EVP_PKEY *key)
{
    struct blob raw = key_part(key, "encoded-pub-key");
    EVP_PKEY *half = EVP_PKEY_new_raw_public_key_ex(NULL, algorithm, NULL, raw.data, raw.length);
    EVP_PKEY_CTX *whole = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_PKEY_CTX *part = EVP_PKEY_CTX_new_from_pkey(NULL, half, NULL);

    CHECK(EVP_PKEY_check(whole) == 1 && EVP_PKEY_pairwise_check(whole) == 1);
    CHECK(EVP_PKEY_private_check(whole) == 1 && EVP_PKEY_param_check(whole) == 1);
    CHECK(EVP_PKEY_public_check(part) == 1 && EVP_PKEY_eq(half, key) == 1);
    REFUSED(EVP_PKEY_pairwise_check(part), "no private half");
    EVP_PKEY_CTX_free(part);
    EVP_PKEY_CTX_free(whole);
    EVP_PKEY_free(half);
    free(raw.data);
}

static void empty_key(EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    struct blob raw = key_part(key, "pub");
    EVP_PKEY *empty = NULL;

    CHECK(EVP_PKEY_paramgen_init(context) == 1 && EVP_PKEY_paramgen(context, &empty) == 1);
    CHECK(EVP_PKEY_get_size(empty) == EVP_PKEY_get_size(key) && EVP_PKEY_eq(empty, key) != 1);
    REFUSED(i2d_PUBKEY(empty, NULL), "no public half");
    CHECK(EVP_PKEY_set1_encoded_public_key(empty, raw.data, raw.length) == 1);
    CHECK(signs_for(key, empty));
    REFUSED(EVP_PKEY_set1_encoded_public_key(empty, raw.data, raw.length), "cannot be changed");
    EVP_PKEY_free(empty);
    free(raw.data);
    EVP_PKEY_CTX_free(context);
}

static void lookup_by_oid(EVP_PKEY *key)
{
    char oid[64];

    CHECK(OBJ_obj2txt(oid, sizeof oid, OBJ_nid2obj(OBJ_sn2nid(algorithm)), 1) > 0);

    EVP_KEYMGMT *manager = EVP_KEYMGMT_fetch(NULL, oid, "provider=cross");
    EVP_SIGNATURE *signature = EVP_SIGNATURE_fetch(NULL, oid, "provider=cross");
    CHECK(manager != NULL && strcmp(EVP_KEYMGMT_get0_name(manager), algorithm) == 0);
    CHECK(signature != NULL && EVP_SIGNATURE_is_a(signature, algorithm) && EVP_PKEY_is_a(key, oid));
    EVP_SIGNATURE_free(signature);
    EVP_KEYMGMT_free(manager);
}

static void key_parameters(EVP_PKEY *key)
{
    int bits = (int)strtol(strpbrk(algorithm, "12"), NULL, 10);
    struct blob signature = sign(key, TEXT(""));
    struct blob secret = key_part(key, "priv");
    char digest[16];
    int category = 0;

    CHECK(EVP_PKEY_get_bits(key) == bits && EVP_PKEY_get_security_bits(key) == bits);
    CHECK(EVP_PKEY_get_int_param(key, "security-category", &category) && category == bits / 32 - 3);
    CHECK((size_t)EVP_PKEY_get_size(key) == signature.length && secret.length == (size_t)bits / 4);
    CHECK(EVP_PKEY_get_default_digest_name(key, digest, sizeof digest) == 2);
    CHECK(strcmp(digest, "UNDEF") == 0);
    REFUSED(EVP_PKEY_get_octet_string_param(key, "priv", secret.data, 1, NULL), "too small");
    free(secret.data);
    free(signature.data);
}

static void unknown_cipher_writes_nothing(EVP_PKEY *key)
{
    OSSL_ENCODER_CTX *encoder =
        OSSL_ENCODER_CTX_new_for_pkey(key, EVP_PKEY_KEYPAIR, "PEM", "PrivateKeyInfo", NULL);
    BIO *out = BIO_new(BIO_s_mem());

    CHECK(!OSSL_ENCODER_CTX_set_cipher(encoder, "no-such-cipher", NULL));
    REFUSED(OSSL_ENCODER_to_bio(encoder, out), "no cipher");
    CHECK(BIO_pending(out) == 0);
    BIO_free(out);
    OSSL_ENCODER_CTX_free(encoder);
}

const struct test_case key_cases[] = {
    {"seed_yields_public_key", seed_yields_public_key},
    {"export_and_import", export_and_import},
    {"bad_imports", bad_imports},
    {"keys_ignore_unknown_parameters", keys_ignore_unknown_parameters},
    {"noncanonical_public_key", noncanonical_public_key},
    {"seeded_generation", seeded_generation},
    {"duplicate_and_compare", duplicate_and_compare},
    {"validation", validation},
    {"empty_key", empty_key},
    {"lookup_by_oid", lookup_by_oid},
    {"key_parameters", key_parameters},
    {"unknown_cipher_writes_nothing", unknown_cipher_writes_nothing},
    {NULL, NULL},
};
