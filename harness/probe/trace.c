#include "trace.h"

#include <stdlib.h>

#include <openssl/ssl.h>

#include "output.h"

struct event {
    long long time_us;
    const char *name; /* NULL for bytes at the socket. */
    size_t bytes;
    bool sent;
};

static const char *const MESSAGES[] = {
    [SSL3_MT_CLIENT_HELLO] = "ClientHello",
    [SSL3_MT_SERVER_HELLO] = "ServerHello",
    [SSL3_MT_NEWSESSION_TICKET] = "NewSessionTicket",
    [SSL3_MT_ENCRYPTED_EXTENSIONS] = "EncryptedExtensions",
    [SSL3_MT_CERTIFICATE] = "Certificate",
    [SSL3_MT_CERTIFICATE_REQUEST] = "CertificateRequest",
    [SSL3_MT_CERTIFICATE_VERIFY] = "CertificateVerify",
    [SSL3_MT_FINISHED] = "Finished",
    [SSL3_MT_KEY_UPDATE] = "KeyUpdate",
    [SSL3_MT_COMPRESSED_CERTIFICATE] = "CompressedCertificate",
};

void trace_named(struct trace *trace, bool sent, const char *name, size_t bytes)
{
    if (trace == NULL)
        return;
    if (trace->count == trace->capacity) {
        trace->capacity = 2 * trace->capacity + 256;
        trace->events =
            allocated(reallocarray(trace->events, trace->capacity, sizeof(struct event)));
    }
    trace->events[trace->count++] =
        (struct event){clock_us(trace->clock) - trace->origin_us, name, bytes, sent};
}

void trace_message(struct trace *trace, bool sent, const unsigned char *message, size_t bytes)
{
    const char *name =
        message[0] < sizeof MESSAGES / sizeof *MESSAGES ? MESSAGES[message[0]] : NULL;
    trace_named(trace, sent, name != NULL ? name : "another message", bytes);
}

void trace_bytes(struct trace *trace, bool sent, size_t bytes)
{
    trace_named(trace, sent, NULL, bytes);
}

void put_trace(struct trace *trace)
{
    open_list("events");
    for (size_t i = 0; i < trace->count; i++) {
        const struct event *event = &trace->events[i];
        open_object(NULL);
        put_number("time_us", event->time_us);
        put_flag("sent", event->sent);
        put_number("bytes", event->bytes);
        put_text("message", event->name);
        close_object();
    }
    close_list();
    free(trace->events);
}
