/* Batches of handshakes, from one or many concurrent clients. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "handshake.h"
#include "output.h"

struct batch {
    const struct target *target;
    long count;
    long long deadline_us;
    atomic_long started;
    pthread_barrier_t start;
};

struct worker {
    struct batch *batch;
    pthread_t thread;
    char *lines; /* Held back until the batch ends, so that the reader takes no CPU from it. */
    size_t size;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct batch *batch = worker->batch;
    FILE *out = open_memstream(&worker->lines, &worker->size);
    if (out == NULL)
        die("out of memory");
    pthread_barrier_wait(&batch->start);
    while (atomic_fetch_add(&batch->started, 1) < batch->count ||
           clock_us(CLOCK_MONOTONIC) < batch->deadline_us)
        measure_handshake(batch->target, out);
    if (ferror(out) || fclose(out) != 0)
        die("out of memory");
    return NULL;
}

static void run_batch(const struct target *target, long count, double seconds)
{
    const int clients = target->options->clients;
    struct batch batch = {.target = target, .count = count};
    struct worker *workers = calloc((size_t)clients, sizeof *workers);
    if (workers == NULL || pthread_barrier_init(&batch.start, NULL, (unsigned)clients + 1) != 0)
        die("out of memory");
    for (int i = 0; i < clients; i++) {
        workers[i].batch = &batch;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            die("cannot start %d client threads", clients);
    }

    const long long cpu_before_us = clock_us(CLOCK_PROCESS_CPUTIME_ID);
    const long long started_us = clock_us(CLOCK_MONOTONIC);
    batch.deadline_us = started_us + (long long)(seconds * 1e6);
    pthread_barrier_wait(&batch.start);
    for (int i = 0; i < clients; i++)
        pthread_join(workers[i].thread, NULL);
    const long long wall_us = clock_us(CLOCK_MONOTONIC) - started_us;
    const long long cpu_us = clock_us(CLOCK_PROCESS_CPUTIME_ID) - cpu_before_us;

    for (int i = 0; i < clients; i++) {
        put(stdout, "%s", workers[i].lines);
        free(workers[i].lines);
    }
    put(stdout, "{\"wall_us\":%lld,\"cpu_us\":%lld", wall_us, cpu_us);
    end_line();
    pthread_barrier_destroy(&batch.start);
    free(workers);
}

static void answer(struct target *target, const char *request)
{
    char *rest = NULL;
    char *end = NULL;
    long count = strtol(request, &rest, 10);
    double seconds = strtod(rest, &end);
    if (count < 1 || end == rest || !(seconds >= 0 && seconds <= 1e6))
        die("a request is \"COUNT SECONDS\", with a count of 1 or more");
    if (target->options->resume && target->ticket == NULL)
        target->ticket = fetch_ticket(target);
    run_batch(target, count, seconds);
}

int run_client(const struct options *options)
{
    if (options->trust == NULL || options->host_name == NULL || options->host_name[0] == '\0')
        die("the client verifies every handshake, so it needs --trust and --name");
    struct target target = {
        .options = options,
        .address = resolve(options),
        .context = new_context(TLS_client_method(), options),
    };
    put(stdout, "{\"ready\":true");
    end_line();

    char request[128];
    while (fgets(request, sizeof request, stdin) != NULL)
        answer(&target, request);

    SSL_SESSION_free(target.ticket);
    SSL_CTX_free(target.context);
    freeaddrinfo(target.address);
    return EXIT_SUCCESS;
}
