/* Helpers for the cases of provider-api. A failed check ends the program. */
#ifndef TESTS_PROVIDER_SUPPORT_H
#define TESTS_PROVIDER_SUPPORT_H

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
/* The call fails, with an error that names the algorithm and contains `cause`. */
#define REFUSED(call, cause) CHECK((call) <= 0 && has_error(cause))
#define TEXT(literal) ((struct blob){(uint8_t *)(literal), sizeof(literal) - 1})
#define OCTETS(name, blob) OSSL_PARAM_construct_octet_string(name, (blob).data, (blob).length)
#define PARAMS(...) ((OSSL_PARAM[]){__VA_ARGS__, OSSL_PARAM_END})

struct blob {
    uint8_t *data;
    size_t length;
};

struct test_case {
    const char *name;
    void (*run)(EVP_PKEY *key); /* given a new key of the algorithm under test */
};

/* Each list ends with an empty case. */
extern const struct test_case key_cases[], signing_cases[], safety_cases[], wiping_cases[],
    background_cases[], slhdsa_cases[], source_cases[], library_cases[];
extern const char *algorithm;

/* For RAND_set_rand_method: one gives the same bytes each time, and the other fails. */
extern const RAND_METHOD stuck_randomness, broken_randomness;

/* The one case that starts without a provider. */
void unload_while_threads_work(const char *configuration);

_Noreturn void fail(const char *file, int line, const char *condition);
/* Empties the error queue. */
bool has_error(const char *cause);

/* The caller frees every blob's data with free(). */
struct blob new_blob(size_t length);
bool same(struct blob one, struct blob other);

EVP_PKEY *new_key(void);
/* NULL if the provider refuses. */
EVP_PKEY *import_key(int selection, OSSL_PARAM params[]);
struct blob key_part(const EVP_PKEY *key, const char *name);

struct blob sign(EVP_PKEY *key, struct blob message);
bool verifies(EVP_PKEY *key, struct blob signature, struct blob message);
bool signs_for(EVP_PKEY *signer, EVP_PKEY *verifier);

#endif
