#include "schemes/stateful/keygen.h"

#include "schemes/stateful/actions.h"
#include "schemes/stateful/files.h"

#include <openssl/params.h>
#include <openssl/pem.h>
#include <strings.h>

#define FAIL_REQUEST(algorithm, ...) FAIL(algorithm, PROV_R_INVALID_DATA, __VA_ARGS__)
#define BIT(option) (1U << (option))

enum option { ACTION, FROM, PARAMETERS, STATE, SIGNATURES, TPM, OPTION_COUNT };
enum { KEY_FILE_ROOM = 16384 };

const OSSL_PARAM stateful_keygen_options[] = {
    [ACTION] = OSSL_PARAM_utf8_string("action", NULL, 0),
    [FROM] = OSSL_PARAM_utf8_string("from", NULL, 0),
    [PARAMETERS] = OSSL_PARAM_utf8_string("parameters", NULL, 0),
    [STATE] = OSSL_PARAM_utf8_string("state", NULL, 0),
    [SIGNATURES] = OSSL_PARAM_utf8_string("signatures", NULL, 0),
    [TPM] = OSSL_PARAM_utf8_string("tpm", NULL, 0),
    [OPTION_COUNT] = OSSL_PARAM_END,
};

static const char *const meanings[OPTION_COUNT] = {
    [FROM] = "FILE, the private key",
    [STATE] = "FILE, the file that records which indexes are spent",
    [SIGNATURES] = "N, how many indexes the new key takes, or all",
};

static const struct action {
    const char *name;
    bool (*run)(struct key *key, struct secret *secret, const struct request *request);
    unsigned required;
    unsigned optional;
} actions[] = {
    {"generate", action_generate, BIT(STATE), BIT(PARAMETERS) | BIT(TPM)},
    {"split", action_split, BIT(FROM) | BIT(STATE) | BIT(SIGNATURES), BIT(TPM)},
    {"relocate", action_relocate, BIT(FROM) | BIT(STATE), 0},
    {"repair", action_repair, BIT(FROM), BIT(STATE)},
    {"retire", action_retire, BIT(FROM), 0},
};

static const struct action *find_action(const struct algorithm *algorithm, const char *name)
{
    for (size_t index = 0; index < sizeof actions / sizeof *actions; index++)
        if (name == NULL || strcasecmp(name, actions[index].name) == 0)
            return &actions[index];
    (void)FAIL_REQUEST(algorithm, "the actions are generate, split, relocate, repair and retire");
    return NULL;
}

static bool check_options(const struct algorithm *algorithm, const struct action *action,
                          const char *const *values)
{
    for (unsigned option = FROM; option < OPTION_COUNT; option++) {
        const char *name = stateful_keygen_options[option].key;

        if (values[option] == NULL && (action->required & BIT(option)))
            return FAIL_REQUEST(algorithm, "to %s a key, give the option %s:%s", action->name, name,
                                meanings[option]);
        if (values[option] != NULL && !((action->required | action->optional) & BIT(option)))
            return FAIL_REQUEST(algorithm, "the action %s does not take the option \"%s\"",
                                action->name, name);
    }
    return true;
}

/* Without stdio, whose buffer would keep the key. The file may be a pipe. */
static PKCS8_PRIV_KEY_INFO *read_key_file(const struct algorithm *algorithm, const char *path)
{
    uint8_t text[KEY_FILE_ROOM];
    struct buffer file = {text, sizeof text};
    uint8_t *der = NULL;
    long length = 0;
    PKCS8_PRIV_KEY_INFO *info = NULL;

    if (file_slurp(path, &file)) {
        BIO *in = BIO_new_mem_buf(file.data, (int)file.length);

        if (in != NULL &&
            PEM_bytes_read_bio_secmem(&der, &length, NULL, PEM_STRING_PKCS8INF, in, NULL, ""))
            info = d2i_PKCS8_PRIV_KEY_INFO(NULL, &(const uint8_t *){der}, length);
        BIO_free(in);
        if (info == NULL)
            (void)FAIL_REQUEST(algorithm,
                               "%s holds no unencrypted PEM private key; pipe it from `openssl "
                               "pkey`, and give from:/dev/stdin",
                               path);
    } else {
        (void)FAIL_REQUEST(algorithm, "cannot read %s: %m", path);
    }
    OPENSSL_secure_clear_free(der, (size_t)length);
    OPENSSL_cleanse(text, sizeof text);
    return info;
}

static bool read_secret(struct secret *secret, const struct algorithm *algorithm,
                        const PKCS8_PRIV_KEY_INFO *info)
{
    const ASN1_OBJECT *oid = NULL;
    const uint8_t *content = NULL;
    int length = 0;

    if (!PKCS8_pkey_get0(&oid, &content, &length, NULL, info) || length == 0 ||
        OBJ_cmp(oid, algorithm->oid) != 0)
        return FAIL_REQUEST(algorithm, "the key in \"from\" is not of this algorithm");
    return secret_read(secret, algorithm, (struct bytes){content, (size_t)length});
}

bool stateful_keygen(struct key *key, const OSSL_PARAM options[])
{
    const struct algorithm *algorithm = key->algorithm;
    const char *values[OPTION_COUNT];
    struct secret secret = {0};

    for (size_t option = 0; option < OPTION_COUNT; option++) {
        const OSSL_PARAM *given =
            OSSL_PARAM_locate_const(options, stateful_keygen_options[option].key);

        values[option] = given != NULL ? given->data : NULL;
    }

    const struct request request = {values[PARAMETERS], values[STATE], values[SIGNATURES],
                                    values[TPM]};
    const struct action *action = find_action(algorithm, values[ACTION]);
    if (action == NULL || !check_options(algorithm, action, values))
        return false;
    if (values[FROM] == NULL)
        return action->run(key, &secret, &request);

    PKCS8_PRIV_KEY_INFO *info = read_key_file(algorithm, values[FROM]);
    bool ok = info != NULL && read_secret(&secret, algorithm, info) &&
              action->run(key, &secret, &request);
    PKCS8_PRIV_KEY_INFO_free(info);
    return ok;
}
