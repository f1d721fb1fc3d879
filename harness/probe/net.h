/* Sockets as a benchmark needs them. */
#ifndef PROBE_NET_H
#define PROBE_NET_H

#include <netdb.h>

#include "probe.h"

/* Resolves the options' address and port, or dies. Free the result with freeaddrinfo. */
struct addrinfo *resolve(const struct options *options);

/* Returns a connected TCP socket, or -1 with errno set. */
int connect_to(const struct addrinfo *address, double timeout_s);

/* Returns a listening TCP socket, or dies. */
int listen_on(const struct options *options);

/* The port that a socket is bound to. */
int local_port(int fd);

/* Turns Nagle's algorithm off, and limits how long one read or write may wait. */
void tune_socket(int fd, double timeout_s);

/* A read or a write then fails with EAGAIN after so long. 0 would mean never. */
void limit_waits(int fd, long long timeout_us);

#endif
