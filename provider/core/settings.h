/* The provider's section of openssl.cnf. */
#ifndef PROVIDER_CORE_SETTINGS_H
#define PROVIDER_CORE_SETTINGS_H

#include <stdbool.h>

/* SETTING(name, default). Each is also a parameter of the provider, with its value in force. */
#define SETTINGS                                                                                   \
    SETTING(engine, "native")                                                                      \
    SETTING(tls_algorithms, "usual")                                                               \
    SETTING(threads, "1")                                                                          \
    SETTING(precompute, "0")                                                                       \
    SETTING(sphincs_engine, settings->text.engine)                                                 \
    SETTING(slhdsa_masking, "off")                                                                 \
    SETTING(slhdsa_verify, "off")                                                                  \
    SETTING(slhdsa_cache_kib, "256")                                                               \
    SETTING(stateful_logs, "")                                                                     \
    SETTING(accelerate, "none")

/* A commitment takes up to 1 MiB. */
enum { MAX_PRECOMPUTE = 1024, MAX_CACHE_KIB = 1024 * 1024 };

struct settings {
    struct {
#define SETTING(name, fallback) char *name;
        SETTINGS
#undef SETTING
    } text;
    bool stock_engine;
    unsigned threads;
    unsigned precompute;
    bool stock_sphincs;
    bool slhdsa_masking;
    bool slhdsa_verify;
    unsigned slhdsa_cache_kib;
    void *own; /* of a module that has its own settings_read */
};

/* The names, each after a space. */
extern const char setting_names[];

struct provider;

bool settings_read(struct provider *provider);
void settings_free(struct settings *settings);
/* A value from OpenSSL's core or from the section, or NULL. */
const char *settings_look_up(const struct provider *provider, const char *name);

#endif
