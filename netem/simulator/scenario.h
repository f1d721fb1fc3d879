/* One connection to be simulated, and what comes of it. All times are in nanoseconds. */
#ifndef SIMULATOR_SCENARIO_H
#define SIMULATOR_SCENARIO_H

#include <stdbool.h>
#include <stdint.h>

#include "clock.h"
#include "impairment.h"

#define NEVER INT64_MAX
#define MILLISECONDS(count) ((int64_t)(count)*NS_PER_MS)

enum { MAX_MESSAGES = 16, RECORD_BYTES = 16384 };
/* Of a handshake, and of a reply. The arrays of packets are sized for these at the least MTU. */
enum { MAX_BYTES = 1 << 22, MAX_PACKETS = 1 << 16 };
enum { MAX_WRITES = 4 * MAX_MESSAGES + 2 * (MAX_BYTES / RECORD_BYTES) };

enum role { CLIENT, SERVER };
enum milestone { HANDSHAKE, FIRST_BYTE, LAST_BYTE };
/* The client sends the even ones. */
enum flight { CLIENT_HELLO, SERVER_FLIGHT, CLIENT_FLIGHT, TICKET };

/* A TLS handshake message. Over TCP its size includes its records. The first two are the hellos. */
struct message {
    enum flight flight;
    int64_t bytes;
    int64_t make_ns, take_ns; /* The CPU time of its sender, and of its receiver. */
    int first_write, writes;  /* The writes that it sets off, among the scenario's. */
};

struct scenario {
    bool quic, retry;
    enum milestone until;
    struct impairment link;
    int mtu, initial_window;
    int64_t request_bytes, reply_bytes;
    int count;
    struct message messages[MAX_MESSAGES];
    int64_t writes[MAX_WRITES]; /* Their sizes. */
};

struct outcome {
    int64_t time_ns; /* NEVER if the connection gave up. */
    int64_t bytes_received;
    int64_t hello_bytes; /* The datagrams that a QUIC client sends before it hears an answer. */
};

/* A seed decides the jitter, the losses, and how soon each process wakes. */
struct outcome simulate_tcp(const struct scenario *scenario, uint64_t seed);
struct outcome simulate_quic(const struct scenario *scenario, uint64_t seed);

static inline int64_t least(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static inline int64_t most(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

#endif
