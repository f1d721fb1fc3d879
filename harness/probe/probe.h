/* The probe's modes. Each takes requests as lines on standard input, answers with JSON lines on
 * standard output, and ends when either is closed, so that it cannot outlive the harness. */
#ifndef PROBE_H
#define PROBE_H

#include <stdbool.h>

enum { MAX_CLIENTS = 1024 };

/* Where a handshake's clock stops. */
enum milestone { HANDSHAKE, FIRST_BYTE, LAST_BYTE };

struct options {
    const char *address;
    const char *port;
    const char *host_name;
    const char *trust; /* On a server, this demands a client certificate. */
    const char *chain;
    const char *key;
    const char *group;
    const char *signatures;
    const char *compression;
    const char *properties; /* A property query for libssl and the key decoders. */
    const char *providers;  /* Parted by spaces. The first that has an algorithm must do it. */
    const char *path;       /* The page to ask a web server for. */
    const char *congestion_control;
    const char *profile; /* Of the certificates. */
    const char *staple;  /* The file of the OCSP response that a server sends. */
    bool ocsp;           /* A client demands a stapled response. */
    bool resume;
    bool retry;
    bool ordinary; /* The server is not ours. `timeout_s` then bounds a whole connection. */
    enum milestone until;
    int clients;
    long long response_bytes;
    double interval_s;
    double heartbeat_s;
    double timeout_s;
    char **operands; /* Ends with NULL. */
};

/* Reads options from `words`, after the first and up to NULL. False for an unknown one. */
bool parse_options(char **words, struct options *options);

int run_client(const struct options *options);
int run_server(const struct options *options);
int run_flights(const struct options *options);
int run_inventory(const struct options *options);
int run_describe(const struct options *options);
int run_supervise(const struct options *options);
int run_timer(const struct options *options);

#endif
