#include "net.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "output.h"

struct addrinfo *resolve(const struct options *options)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(options->address, options->port, &hints, &found);
    if (status != 0)
        die("cannot resolve %s port %s: %s", options->address, options->port, gai_strerror(status));
    return found;
}

void limit_waits(int fd, long long timeout_us)
{
    const struct timeval timeout = {timeout_us / 1000000, timeout_us % 1000000};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
}

void tune_socket(int fd, double timeout_s)
{
    /* Nagle's algorithm would hold the tail of a flight until a delayed ACK, 40 ms later. */
    const int on = 1;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    limit_waits(fd, (long long)(timeout_s * 1e6));
}

int connect_to(const struct addrinfo *address, double timeout_s)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    tune_socket(fd, timeout_s);
    /* Close with a reset, as s_time does: TIME_WAIT would use up the ports within seconds. */
    const struct linger reset = {.l_onoff = 1, .l_linger = 0};
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    if (connect(fd, address->ai_addr, address->ai_addrlen) == 0)
        return fd;
    int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    close(fd);
    errno = cause;
    return -1;
}

int local_port(int fd)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    if (getsockname(fd, &bound.any, &(socklen_t){sizeof bound}) != 0)
        die("cannot tell a socket's port: %s", strerror(errno));
    return ntohs(bound.any.sa_family == AF_INET6 ? bound.v6.sin6_port : bound.v4.sin_port);
}

int listen_on(const struct options *options)
{
    struct addrinfo *address = resolve(options);
    const int on = 1;
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(fd, address->ai_addr, address->ai_addrlen) != 0 || listen(fd, 2 * MAX_CLIENTS) != 0)
        die("cannot listen on %s port %s: %s", options->address, options->port, strerror(errno));
    freeaddrinfo(address);
    return fd;
}
