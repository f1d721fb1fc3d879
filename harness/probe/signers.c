#include "signers.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/provider.h>

#include "certificates.h"
#include "output.h"

struct peer_keys peer_keys(const SSL *ssl)
{
    struct peer_keys found = {0};
    if (SSL_session_reused(ssl))
        return found;
    found.count = merkle_keys(ssl, found.keys);
    if (SSL_get0_peer_rpk(ssl) != NULL)
        found.keys[found.count++] = SSL_get0_peer_rpk(ssl);
    const STACK_OF(X509) *chain = SSL_get0_verified_chain(ssl);
    if (sk_X509_num(chain) > MAX_CHAIN)
        die("the chain has %d certificates, and the limit is %d", sk_X509_num(chain), MAX_CHAIN);
    for (int i = sk_X509_num(chain) - 1; i >= 0; i--)
        found.keys[found.count++] = X509_get0_pubkey(sk_X509_value(chain, i));
    return found;
}

struct peer_keys *keep_peer_keys(const SSL *ssl)
{
    struct peer_keys *kept = allocated(malloc(sizeof *kept));
    *kept = peer_keys(ssl);
    for (int i = 0; i < kept->count; i++)
        EVP_PKEY_up_ref(kept->keys[i]);
    return kept;
}

struct search {
    const EVP_PKEY *key;
    const char *provider;
    bool found;
};

static void match_manager(EVP_KEYMGMT *manager, void *argument)
{
    struct search *search = argument;
    const char *provider = OSSL_PROVIDER_get0_name(EVP_KEYMGMT_get0_provider(manager));
    if (strcmp(provider, search->provider) == 0 &&
        EVP_KEYMGMT_is_a(manager, EVP_PKEY_get0_type_name(search->key)))
        search->found = true;
}

/* Dies if a provider that has the key's algorithm comes before `worker` among those asked for. */
static void require_first(const char *worker, const EVP_PKEY *key, const struct options *options)
{
    char *names = allocated(strdup(options->providers));
    char *rest = names;
    for (const char *name; (name = strsep(&rest, " ")) != NULL && strcmp(name, worker) != 0;) {
        struct search search = {.key = key, .provider = name};
        EVP_KEYMGMT_do_all_provided(NULL, match_manager, &search);
        if (search.found)
            die("provider: asked for %s, but %s does the work of %s", name, worker,
                EVP_PKEY_get0_type_name(key));
    }
    free(names);
}

typedef int start_operation(EVP_MD_CTX *, EVP_PKEY_CTX **, const char *, OSSL_LIB_CTX *,
                            const char *, EVP_PKEY *, const OSSL_PARAM[]);

/* The provider that holds a key need not be the one that computes with it: OpenSSL picks the
 * operation first, and moves the key there if it can. So this starts the operation as libssl and
 * X509_verify do, on the very key that they used, and asks who took it. */
static const char *provider_of(start_operation *start, EVP_PKEY *key, const struct options *options)
{
    EVP_MD_CTX *context = allocated(EVP_MD_CTX_new());
    EVP_PKEY_CTX *operation = NULL;
    if (start(context, &operation, NULL, NULL, options->properties, key, NULL) != 1)
        die("no provider takes a key of type %s", EVP_PKEY_get0_type_name(key));
    const OSSL_PROVIDER *provider = EVP_PKEY_CTX_get0_provider(operation);
    EVP_MD_CTX_free(context);
    const char *worker = provider != NULL ? OSSL_PROVIDER_get0_name(provider) : "an engine";
    require_first(worker, key, options);
    return worker;
}

void find_signer(struct signers *signers, SSL_CTX *context, const struct options *options)
{
    EVP_PKEY *key = SSL_CTX_get0_privatekey(context);
    if (key != NULL)
        signers->signer = provider_of(EVP_DigestSignInit_ex, key, options);
}

void find_verifiers(struct signers *signers, const struct peer_keys *kept,
                    const struct options *options)
{
    for (; kept != NULL && signers->count < kept->count; signers->count++)
        signers->verifiers[signers->count] =
            provider_of(EVP_DigestVerifyInit_ex, kept->keys[signers->count], options);
}

void put_signers(const struct signers *signers)
{
    open_object("providers");
    open_list("verified");
    for (int i = 0; i < signers->count; i++)
        put_text(NULL, signers->verifiers[i]);
    close_list();
    put_text("signed", signers->signer);
    close_object();
}
