/* The command line's options. */
#include <getopt.h>
#include <stdlib.h>

#include "output.h"
#include "probe.h"

enum { MAX_SECONDS = 86400, MAX_RESPONSE_BYTES = 1 << 30 };

/* An option, and the one place where its value goes. */
struct setting {
    const char *name;
    const char **text;
    bool *flag;
    double *number;
    double least, most;
};

static void apply(const struct setting *setting, const char *value)
{
    if (setting->text != NULL) {
        *setting->text = value;
    } else if (setting->flag != NULL) {
        *setting->flag = true;
    } else {
        char *end = NULL;
        const double number = *setting->number = strtod(value, &end);
        if (end == value || *end != '\0' || !(number >= setting->least && number <= setting->most))
            die("--%s takes a number from %g to %g, not \"%s\"", setting->name, setting->least,
                setting->most, value);
    }
}

bool parse_options(char **words, struct options *options)
{
    *options = (struct options){.address = "127.0.0.1",
                                .port = "0",
                                .compression = "none",
                                .congestion_control = "cubic",
                                .profile = "bare",
                                .providers = "",
                                .timeout_s = 60};
    bool first_byte = false, last_byte = false;
    double clients = 1, response_bytes = 0;
    const struct setting settings[] = {
        {"address", .text = &options->address},
        {"port", .text = &options->port},
        {"name", .text = &options->host_name},
        {"trust", .text = &options->trust},
        {"chain", .text = &options->chain},
        {"key", .text = &options->key},
        {"group", .text = &options->group},
        {"signatures", .text = &options->signatures},
        {"compression", .text = &options->compression},
        {"properties", .text = &options->properties},
        {"providers", .text = &options->providers},
        {"certificates", .text = &options->profile},
        {"staple", .text = &options->staple},
        {"path", .text = &options->path},
        {"congestion-control", .text = &options->congestion_control},
        {"ocsp", .flag = &options->ocsp},
        {"resume", .flag = &options->resume},
        {"ordinary", .flag = &options->ordinary},
        {"retry", .flag = &options->retry},
        {"first-byte", .flag = &first_byte},
        {"last-byte", .flag = &last_byte},
        {"clients", .number = &clients, 1, MAX_CLIENTS},
        {"response", .number = &response_bytes, 0, MAX_RESPONSE_BYTES},
        {"interval", .number = &options->interval_s, 0, MAX_SECONDS},
        {"heartbeat", .number = &options->heartbeat_s, 0.001, 60},
        {"timeout", .number = &options->timeout_s, 0.001, MAX_SECONDS},
    };
    enum { SETTINGS = sizeof settings / sizeof *settings };
    _Static_assert(SETTINGS <= '?', "getopt's answer to an unknown option must be no index");
    struct option known[SETTINGS + 1] = {{0}};
    for (int i = 0; i < SETTINGS; i++)
        known[i] = (struct option){settings[i].name, .has_arg = settings[i].flag == NULL, .val = i};

    int count = 0;
    while (words[count] != NULL)
        count++;
    optind = 0; /* Makes getopt start afresh. */
    for (int index; (index = getopt_long(count, words, "+", known, NULL)) != -1;) {
        if (index >= SETTINGS)
            return false;
        apply(&settings[index], optarg);
    }
    options->until = last_byte ? LAST_BYTE : first_byte ? FIRST_BYTE : HANDSHAKE;
    options->clients = (int)clients;
    options->response_bytes = (long long)response_bytes;
    options->operands = words + optind;
    return true;
}
