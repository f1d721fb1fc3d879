/* Reads a request from the options of key generation, and hands it to its action. */
#include "schemes/stateful/actions.h"

#include "core/options.h"
#include "schemes/stateful/files.h"

#include <openssl/params.h>
#include <openssl/pem.h>
#include <strings.h>

#define FAIL_REQUEST(algorithm, ...) FAIL(algorithm, PROV_R_INVALID_DATA, __VA_ARGS__)
#define FAIL_KEY_FILE(key)                                                                         \
    FAIL((key)->algorithm, ERR_R_OPERATION_FAIL, "the key file was not written")
#define BIT(option) (1U << (option))

enum option {
    ACTION,
    CALLER,
    FROM,
    PARAMETERS,
    STATE,
    SIGNATURES,
    TPM,
    KEY_FILE,
    NEW_KEY_FILE,
    TOLD,
    OPTION_COUNT
};
enum { KEY_FILE_ROOM = 16384, OF_A_KEY_FILE = BIT(KEY_FILE) | BIT(TOLD) };

const OSSL_PARAM stateful_keygen_options[] = {
    [ACTION] = OSSL_PARAM_utf8_string("action", NULL, 0),
    [CALLER] = OSSL_PARAM_octet_ptr(STATEFUL_OPTION_CALLER, NULL, 0),
    [FROM] = OSSL_PARAM_utf8_string("from", NULL, 0),
    [PARAMETERS] = OSSL_PARAM_utf8_string("parameters", NULL, 0),
    [STATE] = OSSL_PARAM_utf8_string("state", NULL, 0),
    [SIGNATURES] = OSSL_PARAM_utf8_string("signatures", NULL, 0),
    [TPM] = OSSL_PARAM_utf8_string("tpm", NULL, 0),
    [KEY_FILE] = OSSL_PARAM_utf8_string("key-file", NULL, 0),
    [NEW_KEY_FILE] = OSSL_PARAM_utf8_string("new-key-file", NULL, 0),
    [TOLD] = OSSL_PARAM_utf8_string(TOLD_OPTION, NULL, 0),
    [OPTION_COUNT] = OSSL_PARAM_END,
};

static const char *const meanings[OPTION_COUNT] = {
    [FROM] = "FILE, the private key",
    [STATE] = "FILE, the file that records which indexes are spent",
    [SIGNATURES] = "N, how many indexes the new key takes, or all",
    [TPM] = "ADDRESS, where its TPM is now",
};

static const struct action {
    const char *name;
    bool (*run)(struct key *key, struct secret *secret, const struct request *request);
    unsigned required;
    unsigned optional;
} actions[] = {
    {"generate", action_generate, BIT(STATE), BIT(PARAMETERS) | BIT(TPM) | BIT(NEW_KEY_FILE)},
    {"split", action_split, BIT(FROM) | BIT(STATE) | BIT(SIGNATURES),
     OF_A_KEY_FILE | BIT(TPM) | BIT(NEW_KEY_FILE)},
    {"relocate", action_relocate, BIT(FROM) | BIT(STATE), OF_A_KEY_FILE},
    {"repair", action_repair, BIT(FROM), OF_A_KEY_FILE | BIT(STATE)},
    {"recover", action_recover, BIT(FROM) | BIT(STATE), OF_A_KEY_FILE | BIT(TPM)},
    {"readdress", action_readdress, BIT(FROM) | BIT(TPM), OF_A_KEY_FILE},
    {"retire", action_retire, BIT(FROM), OF_A_KEY_FILE},
};

struct stateful_caller caller_among(const OSSL_PARAM options[])
{
    const OSSL_PARAM *given = OSSL_PARAM_locate_const(options, STATEFUL_OPTION_CALLER);
    const void *caller = NULL;

    if (given == NULL || given->data_size != sizeof caller ||
        !OSSL_PARAM_get_octet_ptr(given, &caller, NULL) || caller == NULL)
        return (struct stateful_caller){0};
    return *(const struct stateful_caller *)caller;
}

bool request_write_key(const struct request *request, const struct key *key)
{
    const struct stateful_caller *caller = &request->caller;

    return caller->write_key == NULL ||
           caller->write_key(caller->context, key->secret_key.data, key->secret_key.length) ||
           FAIL_KEY_FILE(key);
}

bool request_publish_key(const struct request *request, const struct key *key)
{
    const struct stateful_caller *caller = &request->caller;

    return caller->publish_key == NULL || caller->publish_key(caller->context) ||
           FAIL_KEY_FILE(key);
}

static const struct action *find_action(const struct algorithm *algorithm, const char *name)
{
    for (size_t index = 0; index < sizeof actions / sizeof *actions; index++)
        if (name == NULL || strcasecmp(name, actions[index].name) == 0)
            return &actions[index];
    (void)FAIL_REQUEST(
        algorithm,
        "the actions are generate, split, relocate, repair, recover, readdress and retire");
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
    return values[TOLD] == NULL || strcasecmp(values[TOLD], "yes") == 0 ||
           FAIL_REQUEST(algorithm, "the option \"" TOLD_OPTION "\" can only be yes");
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

    for (size_t option = 0; option < OPTION_COUNT; option++)
        values[option] =
            (const char *)param_value(options, stateful_keygen_options[option].key).data;

    const struct request request = {
        .from = values[FROM],
        .parameters = values[PARAMETERS],
        .state = values[STATE],
        .signatures = values[SIGNATURES],
        .tpm = values[TPM],
        .key_file = values[KEY_FILE],
        .new_key_file = values[NEW_KEY_FILE],
        .told = values[TOLD] != NULL,
        .caller = caller_among(options),
    };
    const struct bytes given_key = {request.caller.key, request.caller.key_length};
    if (given_key.data != NULL)
        values[FROM] = "";

    const struct action *action = find_action(algorithm, values[ACTION]);
    if (action == NULL || !check_options(algorithm, action, values))
        return false;
    if (given_key.data != NULL)
        return secret_read(&secret, algorithm, given_key) && action->run(key, &secret, &request);
    if (values[FROM] == NULL)
        return action->run(key, &secret, &request);

    PKCS8_PRIV_KEY_INFO *info = read_key_file(algorithm, values[FROM]);
    bool ok = info != NULL && read_secret(&secret, algorithm, info) &&
              action->run(key, &secret, &request);
    PKCS8_PRIV_KEY_INFO_free(info);
    return ok;
}
