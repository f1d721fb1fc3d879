/* The events of one connection, as one side sees them. */
#ifndef PROBE_TRACE_H
#define PROBE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

struct trace {
    clockid_t clock;
    long long origin_us;
    size_t count, capacity;
    struct event *events;
};

/* Each of these does nothing without a trace. */

/* Something with a name, which must be a literal, was written or has been read whole. */
void trace_named(struct trace *trace, bool sent, const char *name, size_t bytes);

/* The same for a TLS handshake message, given whole. */
void trace_message(struct trace *trace, bool sent, const unsigned char *message, size_t bytes);

/* Bytes went to the socket, or came from it. */
void trace_bytes(struct trace *trace, bool sent, size_t bytes);

/* Writes the field `events` to standard output. The trace is then spent. */
void put_trace(struct trace *trace);

#endif
