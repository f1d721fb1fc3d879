#include "world.h"

#include <openssl/err.h>
#include <openssl/provider.h>
#include <stdarg.h>
#include <stdio.h>

size_t below(struct world *world, size_t bound)
{
    world->random = world->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(world->random >> 33) % bound;
}

bool one_in(struct world *world, size_t odds)
{
    return below(world, odds) == 0;
}

size_t nearly(struct world *world, size_t length)
{
    const size_t wrong[] = {0, 1, length / 2, length - 1, length + 1};

    return one_in(world, 5) ? ONE_OF(world, wrong) : length;
}

struct blob some_bytes(struct world *world, size_t length)
{
    static uint8_t pool[KEY_ROOM + 4];

    for (size_t index = pool[1] != 0 ? sizeof pool : 0; index < sizeof pool; index++)
        pool[index] = (uint8_t)(index * index * 37 + index / 3);
    return (struct blob){pool + below(world, 4), length};
}

static bool is_empty(struct world *world, EVP_PKEY *key)
{
    static const uint8_t zeros[32]; /* which OpenSSL gives for an empty X25519 key */
    const char *name = EVP_PKEY_can_sign(key) ? "pub" : "encoded-pub-key";
    uint8_t half[KEY_ROOM];
    size_t length = 0;
    bool has = EVP_PKEY_get_octet_string_param(key, name, half, sizeof half, &length);

    if (has && length == sizeof zeros && memcmp(half, zeros, length) == 0) {
        EVP_PKEY_CTX *checker = EVP_PKEY_CTX_new_from_pkey(world->library, key, NULL);

        has = EVP_PKEY_public_check(checker) > 0;
        EVP_PKEY_CTX_free(checker);
    }
    ERR_clear_error();
    return !has;
}

EVP_PKEY *some_key(struct world *world)
{
    size_t index = one_in(world, 2) ? 0 : below(world, KEYS);

    note(world, "key%zu", index);
    if (world->set->is_standard && world->keys[index] != NULL &&
        is_empty(world, world->keys[index]))
        world->difference = "An empty key";
    return world->keys[index];
}

int some_selection(struct world *world)
{
    static const int selections[] = {EVP_PKEY_KEYPAIR,
                                     EVP_PKEY_KEYPAIR,
                                     EVP_PKEY_KEYPAIR,
                                     EVP_PKEY_PUBLIC_KEY,
                                     EVP_PKEY_PUBLIC_KEY,
                                     EVP_PKEY_PRIVATE_KEY,
                                     EVP_PKEY_KEY_PARAMETERS,
                                     OSSL_KEYMGMT_SELECT_PRIVATE_KEY,
                                     OSSL_KEYMGMT_SELECT_PUBLIC_KEY,
                                     0};
    int selection = ONE_OF(world, selections);

    note(world, "selection=%#x", (unsigned)selection);
    return selection;
}

void note(struct world *world, const char *format, ...)
{
    size_t used = strlen(world->line);
    va_list arguments;

    if (used + 2 >= sizeof world->line)
        OPENSSL_die("a step says too much", __FILE__, __LINE__);
    world->line[used++] = ' ';
    va_start(arguments, format);
    (void)vsnprintf(world->line + used, sizeof world->line - used, format, arguments);
    va_end(arguments);
}

/* An error that is left after a success would mislead SSL_get_error. */
bool note_status(struct world *world, const char *call, int status)
{
    note(world, "%s=%d%s", call, status, status > 0 && ERR_peek_error() != 0 ? "+error" : "");
    for (unsigned long error = 0; (error = ERR_get_error()) != 0;)
        if (ERR_GET_LIB(error) == ERR_LIB_PROV && !ERR_COMMON_ERROR(error) &&
            world->reason_count < MAX_REASONS)
            world->reasons[world->reason_count++] = ERR_GET_REASON(error);
    return status > 0;
}

void note_bytes(struct world *world, const char *label, const void *data, size_t length)
{
    uint32_t hash = 2166136261U;

    for (size_t index = 0; index < length; index++)
        hash = (hash ^ ((const uint8_t *)data)[index]) * 16777619U;
    note(world, "%s=%zu:%08x", label, length, hash);
}

void note_half(struct world *world, const EVP_PKEY *key, const char *name)
{
    uint8_t half[KEY_ROOM];
    size_t length = 0;

    if (EVP_PKEY_get_octet_string_param(key, name, half, sizeof half, &length))
        note_bytes(world, name, half, length);
    ERR_clear_error();
}

void keep_key(struct world *world, EVP_PKEY *key)
{
    size_t index = below(world, KEYS);

    if (key == NULL)
        return;
    if (world->keys[0] == NULL)
        index = 0;
    note(world, "-> key%zu %s", index, EVP_PKEY_get0_type_name(key));
    if (!(world->set->is_standard && world->has_decoded) &&
        strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), world->provider) != 0)
        note(world, "from the wrong provider");
    note_half(world, key, "priv");
    note_half(world, key, "pub");
    note_half(world, key, "seed");
    if (world->set->is_standard)
        note_half(world, key, "encoded-pub-key");
    world->key_at_stake = &world->keys[index];
    EVP_PKEY_free(world->keys[index]);
    world->keys[index] = key;
}

static void add(struct params *params, OSSL_PARAM param)
{
    params->list[params->count++] = param;
    params->list[params->count] = OSSL_PARAM_construct_end();
}

void add_octets(struct world *world, struct params *params, const char *name, struct blob value)
{
    note_bytes(world, name, value.data, value.length);
    add(params, OSSL_PARAM_construct_octet_string(name, (void *)value.data, value.length));
}

void add_number(struct world *world, struct params *params, const char *name, int value)
{
    note(world, "%s=%d", name, value);
    params->numbers[params->count] = value;
    add(params, OSSL_PARAM_construct_int(name, &params->numbers[params->count]));
}

void add_text(struct world *world, struct params *params, const char *name, const char *value)
{
    note(world, "%s='%s'", name, value);
    add(params, OSSL_PARAM_construct_utf8_string(name, (char *)value, 0));
}

void blame_wrong_root(struct world *world, EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(world->library, key, NULL);

    if (!world->set->is_standard && EVP_PKEY_private_check(context) > 0 &&
        EVP_PKEY_pairwise_check(context) <= 0)
        world->difference = "A wrong root";
    EVP_PKEY_CTX_free(context);
}

void end_operation(struct operation *operation)
{
    EVP_PKEY_CTX_free(operation->pkey);
    EVP_MD_CTX_free(operation->md);
    *operation = (struct operation){0};
}
