/* The little HTTP/1 that the probe needs: our server's page, and the end of anybody's reply. */
#ifndef PROBE_HTTP_H
#define PROBE_HTTP_H

#include <stdbool.h>
#include <stddef.h>

#include "probe.h"

enum { PAGE_PIECE_BYTES = 16384 /* One full TLS record. */, HTTP_LINE_BYTES = 400 };

/* A reply of "200 OK" with a body of zeros. */
struct page {
    long long size; /* With the header. */
    char start[PAGE_PIECE_BYTES];
};

void page_init(struct page *page, long long body_bytes);

/* The bytes from `offset` to the end of their piece. They last as long as the page. */
const void *page_piece(const struct page *page, long long offset, size_t *size);

/* The request for the options' path. Free it. */
char *new_request(const struct options *options);

enum reply_part { STATUS_LINE, HEADERS, BODY, CHUNK_SIZE, CHUNK, CHUNK_END, TRAILERS, COMPLETE };

/* A reply as it arrives. It starts as all zeros, but for its first two fields. */
struct reply {
    const char *step; /* What has failed, if the status is one of failure. */
    bool ordinary;    /* It is from a server that is not ours. */
    enum reply_part part;
    int status;
    bool chunked;
    long long left; /* In the body or chunk. Negative if the body ends with the connection. */
    long long all_bytes, body_bytes;
    size_t filled;
    char line[HTTP_LINE_BYTES]; /* The start of a longer line says all that is needed. */
    char server[HTTP_LINE_BYTES], encoding[HTTP_LINE_BYTES]; /* Those headers, or empty. */
};

/* Dies if the bytes are not HTTP, or if the status is not one of success. */
void reply_feed(struct reply *reply, const char *data, size_t size);

/* The server will send no more. Returns whether the reply is whole. */
bool reply_end(struct reply *reply);

#endif
