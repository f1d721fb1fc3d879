#include "core/settings.h"

#include "core/error.h"
#include "core/pool.h"
#include "core/provider.h"

#include <openssl/conf.h>
#include <openssl/params.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define SETTING(name, fallback) " " #name
const char setting_names[] = SETTINGS;
#undef SETTING

static bool copy_text(const struct provider *provider, const char *name, const char *fallback,
                      char **text)
{
    const char *value = settings_look_up(provider, name);

    *text = OPENSSL_strdup(value != NULL ? value : fallback);
    return *text != NULL || REFUSE_TO_LOAD(provider, "out of memory");
}

static bool read_engine(const struct provider *provider, const char *name, char *text, bool *stock)
{
    *stock = strcasecmp(text, "liboqs") == 0;

    const char *engine = *stock ? "liboqs" : "native";
    if (strcasecmp(text, engine) != 0)
        return REFUSE_TO_LOAD(provider, "%s = %s: choose native or liboqs", name, text);
    memcpy(text, engine, strlen(engine) + 1); /* in lower case */
    return true;
}

static bool read_count(const struct provider *provider, const char *name, char *text,
                       unsigned least, unsigned most, unsigned *count)
{
    size_t length = strlen(text);
    unsigned long value = strtoul(text, NULL, 10);

    if (length == 0 || strspn(text, "0123456789") != length || value < least || value > most)
        return REFUSE_TO_LOAD(provider, "%s = %s: give a whole number from %u to %u", name, text,
                              least, most);
    *count = (unsigned)value;
    (void)snprintf(text, length + 1, "%u", *count); /* without leading zeros */
    return true;
}

/* Takes the words that OpenSSL's own `activate` does. */
static bool read_switch(const struct provider *provider, const char *name, char **text, bool *on)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};

    for (size_t index = 0; index < sizeof words / sizeof *words; index++) {
        if (strcasecmp(*text, words[index]) == 0) {
            *on = index % 2 == 1;
            OPENSSL_free(*text);
            *text = OPENSSL_strdup(words[*on]);
            return *text != NULL || REFUSE_TO_LOAD(provider, "out of memory");
        }
    }
    return REFUSE_TO_LOAD(provider, "%s = %s: choose on or off", name, *text);
}

/* liboqs would ignore these settings, and nothing would show it. */
static bool check_engines_honour(const struct provider *provider)
{
    const struct settings *settings = &provider->settings;

    if (settings->stock_engine && settings->threads != 1)
        return REFUSE_TO_LOAD(provider, "threads = %u needs engine = native", settings->threads);
    if (settings->stock_engine && settings->precompute != 0)
        return REFUSE_TO_LOAD(provider, "precompute = %u needs engine = native",
                              settings->precompute);
    if (settings->stock_sphincs && (settings->slhdsa_masking || settings->slhdsa_verify))
        return REFUSE_TO_LOAD(provider, "%s = on needs sphincs_engine = native",
                              settings->slhdsa_masking ? "slhdsa_masking" : "slhdsa_verify");
    return true;
}

static bool is_known(const char *name)
{
#define SETTING(name, fallback) , #name
    static const char *const known[] = {"activate", "identity", "module", "soft_load" SETTINGS};
#undef SETTING

    for (size_t index = 0; index < sizeof known / sizeof *known; index++)
        if (strcmp(name, known[index]) == 0)
            return true;
    return false;
}

static void warn_of_unknown_in(const struct provider *provider, const CONF *file,
                               const char *section)
{
    const STACK_OF(CONF_VALUE) *lines = NCONF_get_section(file, section);

    for (int index = 0; index < sk_CONF_VALUE_num(lines); index++) {
        const CONF_VALUE *line = sk_CONF_VALUE_value(lines, index);
        const char *ours = is_known(line->name) ? NULL : settings_look_up(provider, line->name);

        if (ours != NULL && strcmp(ours, line->value) == 0)
            error_warn("ignoring the unknown setting \"%s\" in [%s]; the settings are:%s",
                       line->name, section, setting_names);
    }
}

/* cross.cnf has to set `openssl_conf`, since it also serves alone, and the syntax has no way to
 * keep an earlier value. That cuts off a system's first section if it is not [openssl_init]. */
static void warn_if_cut_off(const CONF *file, const char *section)
{
    static const char *const modules[] = {"ssl_conf", "alg_section", "providers", "random"};
    const STACK_OF(CONF_VALUE) *starts = NCONF_get_section(file, "default");
    const STACK_OF(CONF_VALUE) *lines = NCONF_get_section(file, section);

    if (NCONF_get_section(file, "crosstls_providers") == NULL || lines == starts)
        return;
    for (int index = 0; index < sk_CONF_VALUE_num(starts); index++)
        if (strcmp(sk_CONF_VALUE_value(starts, index)->value, section) == 0)
            return;
    for (int index = 0; index < sk_CONF_VALUE_num(lines); index++)
        for (size_t module = 0; module < sizeof modules / sizeof *modules; module++)
            if (strcmp(sk_CONF_VALUE_value(lines, index)->name, modules[module]) == 0)
                error_warn("`%s` in [%s] is not in force, since cross.cnf starts from "
                           "[openssl_init]: give the section that name",
                           modules[module], section);
}

/* A program may have a query of its own, so only the command that people try things with warns. */
static void warn_that_not_preferred(const struct provider *provider)
{
    if (strcasecmp(provider->settings.text.accelerate, "none") != 0 && host_is_openssl_command())
        error_warn("`accelerate` needs this provider to be preferred: include prefer.cnf, or join "
                   "`?provider=cross` to your `default_properties`");
}

/* OpenSSL cannot list a provider's settings, but says whether it has one of a given name. So this
 * reads the default file again, and asks about each name in it. An unknown one is only a warning,
 * since providers may share a section. */
static void warn_of_mistakes(const struct provider *provider)
{
    char *path = CONF_get1_default_config_file();
    CONF *file = NCONF_new(NULL);
    struct stat status;

    (void)ERR_set_mark();
    /* Reading a pipe for a second time could block. */
    if (path != NULL && file != NULL && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        NCONF_load(file, path, NULL) > 0) {
        STACK_OF(OPENSSL_CSTRING) *sections = NCONF_get_section_names(file);
        bool is_preferred = false;

        for (int index = 0; index < sk_OPENSSL_CSTRING_num(sections); index++) {
            const char *section = sk_OPENSSL_CSTRING_value(sections, index);
            const char *query = NCONF_get_string(file, section, "default_properties");

            is_preferred |= query != NULL && strstr(query, "cross") != NULL;
            warn_of_unknown_in(provider, file, section);
            warn_if_cut_off(file, section);
        }
        sk_OPENSSL_CSTRING_free(sections);
        if (!is_preferred)
            warn_that_not_preferred(provider);
    }
    (void)ERR_pop_to_mark();
    NCONF_free(file);
    OPENSSL_free(path);
}

#define NAMED(setting) #setting, settings->text.setting

bool settings_read(struct provider *provider)
{
    struct settings *settings = &provider->settings;

#define SETTING(name, fallback)                                                                    \
    if (!copy_text(provider, #name, fallback, &settings->text.name))                               \
        return false;
    SETTINGS
#undef SETTING
    warn_of_mistakes(provider);
    return read_engine(provider, NAMED(engine), &settings->stock_engine) &&
           read_engine(provider, NAMED(sphincs_engine), &settings->stock_sphincs) &&
           read_count(provider, NAMED(threads), 1, MAX_THREADS, &settings->threads) &&
           read_count(provider, NAMED(precompute), 0, MAX_PRECOMPUTE, &settings->precompute) &&
           read_count(provider, NAMED(slhdsa_cache_kib), 0, MAX_CACHE_KIB,
                      &settings->slhdsa_cache_kib) &&
           read_switch(provider, "slhdsa_masking", &settings->text.slhdsa_masking,
                       &settings->slhdsa_masking) &&
           read_switch(provider, "slhdsa_verify", &settings->text.slhdsa_verify,
                       &settings->slhdsa_verify) &&
           check_engines_honour(provider);
}

void settings_free(struct settings *settings)
{
#define SETTING(name, fallback) OPENSSL_free(settings->text.name);
    SETTINGS
#undef SETTING
}
