/* The command line's options. */
#include <getopt.h>
#include <stdlib.h>

#include "output.h"
#include "probe.h"

enum { MAX_SECONDS = 86400, MAX_RESPONSE_BYTES = 1 << 30 };

static const struct option OPTIONS[] = {
    {"address", required_argument, NULL, 'a'},
    {"port", required_argument, NULL, 'p'},
    {"name", required_argument, NULL, 'n'},
    {"trust", required_argument, NULL, 't'},
    {"chain", required_argument, NULL, 'c'},
    {"key", required_argument, NULL, 'k'},
    {"group", required_argument, NULL, 'g'},
    {"signatures", required_argument, NULL, 's'},
    {"compression", required_argument, NULL, 'z'},
    {"properties", required_argument, NULL, 'q'},
    {"certificates", required_argument, NULL, 'C'},
    {"staple", required_argument, NULL, 'o'},
    {"ocsp", no_argument, NULL, 'O'},
    {"path", required_argument, NULL, 'P'},
    {"congestion-control", required_argument, NULL, 'G'},
    {"resume", no_argument, NULL, 'r'},
    {"ordinary", no_argument, NULL, 'y'},
    {"retry", no_argument, NULL, 'R'},
    {"providers", required_argument, NULL, 'S'},
    {"first-byte", no_argument, NULL, 'f'},
    {"last-byte", no_argument, NULL, 'l'},
    {"clients", required_argument, NULL, 'j'},
    {"response", required_argument, NULL, 'b'},
    {"interval", required_argument, NULL, 'i'},
    {"heartbeat", required_argument, NULL, 'h'},
    {"timeout", required_argument, NULL, 'w'},
    {NULL, 0, NULL, 0},
};

static double parse_number(const char *option, const char *text, double least, double most)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= least && value <= most))
        die("%s takes a number from %g to %g, not \"%s\"", option, least, most, text);
    return value;
}

static const char **text_option(struct options *options, int letter)
{
    const struct {
        int letter;
        const char **value;
    } texts[] = {
        {'a', &options->address},
        {'p', &options->port},
        {'n', &options->host_name},
        {'t', &options->trust},
        {'c', &options->chain},
        {'k', &options->key},
        {'g', &options->group},
        {'s', &options->signatures},
        {'z', &options->compression},
        {'q', &options->properties},
        {'C', &options->certificates.profile},
        {'o', &options->certificates.staple},
        {'S', &options->providers},
        {'P', &options->path},
        {'G', &options->congestion_control},
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (texts[i].letter == letter)
            return texts[i].value;
    return NULL;
}

static bool set_option(struct options *options, int letter, const char *value)
{
    const char **text = text_option(options, letter);
    if (text != NULL) {
        *text = value;
        return true;
    }
    switch (letter) {
    case 'O':
        options->certificates.ocsp = true;
        return true;
    case 'r':
        options->resume = true;
        return true;
    case 'y':
        options->ordinary = true;
        return true;
    case 'R':
        options->retry = true;
        return true;
    case 'f':
        options->until = FIRST_BYTE;
        return true;
    case 'l':
        options->until = LAST_BYTE;
        return true;
    case 'j':
        options->clients = (int)parse_number("--clients", value, 1, MAX_CLIENTS);
        return true;
    case 'b':
        options->response_bytes =
            (long long)parse_number("--response", value, 0, MAX_RESPONSE_BYTES);
        return true;
    case 'i':
        options->interval_s = parse_number("--interval", value, 0, MAX_SECONDS);
        return true;
    case 'h':
        options->heartbeat_s = parse_number("--heartbeat", value, 0.001, 60);
        return true;
    case 'w':
        options->timeout_s = parse_number("--timeout", value, 0.001, MAX_SECONDS);
        return true;
    default:
        return false;
    }
}

bool parse_options(char **words, struct options *options)
{
    *options = (struct options){.address = "127.0.0.1",
                                .port = "0",
                                .compression = "none",
                                .congestion_control = "cubic",
                                .clients = 1,
                                .timeout_s = 60};
    int count = 0;
    while (words[count] != NULL)
        count++;
    optind = 0; /* Makes getopt start afresh. */
    for (int letter; (letter = getopt_long(count, words, "+", OPTIONS, NULL)) != -1;)
        if (!set_option(options, letter, optarg))
            return false;
    options->operands = words + optind;
    return true;
}
