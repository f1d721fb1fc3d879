/* The probe's modes. Each takes requests as lines on standard input, answers with JSON lines on
 * standard output, and ends when either is closed, so that it cannot outlive the harness. */
#ifndef PROBE_H
#define PROBE_H

#include <stdbool.h>

enum { MAX_CLIENTS = 1024 };

struct options {
    const char *address;
    const char *port;
    const char *host_name;
    const char *trust; /* On a server, this demands a client certificate. */
    const char *chain;
    const char *key;
    const char *group;
    const char *compression;
    bool resume;
    bool first_byte;
    int clients;
    double timeout_s;
    char **operands; /* Ends with NULL. */
};

int run_client(const struct options *options);
int run_server(const struct options *options);
int run_inventory(const struct options *options);
int run_describe(const struct options *options);
int run_supervise(const struct options *options);
int run_timer(const struct options *options);

#endif
