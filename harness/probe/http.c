#include "http.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

/* The largest reply that is read: a page of the largest size, and room for its framing. */
static const long long MAX_REPLY_BYTES = (1LL << 30) + (1 << 24);

/* The largest page that a cell can describe. */
static const long long MAX_PAGE_BYTES = 100000000;

void page_init(struct page *page, long long body_bytes)
{
    memset(page->start, 0, sizeof page->start);
    page->size =
        body_bytes + snprintf(page->start, sizeof page->start,
                              "HTTP/1.0 200 OK\r\nContent-Length: %lld\r\n\r\n", body_bytes);
}

const void *page_piece(const struct page *page, long long offset, size_t *size)
{
    static const char ZEROS[PAGE_PIECE_BYTES];
    const long long within = offset % PAGE_PIECE_BYTES;
    const long long left = page->size - offset;
    *size = (size_t)(left < PAGE_PIECE_BYTES - within ? left : PAGE_PIECE_BYTES - within);
    return offset < PAGE_PIECE_BYTES ? page->start + within : ZEROS;
}

static void require_one_word(const char *what, const char *text)
{
    for (const char *at = text; *at != '\0'; at++)
        if (!isgraph((unsigned char)*at))
            die("%s has a space or a character that HTTP does not allow", what);
}

char *new_request(const struct options *options)
{
    if (options->path == NULL)
        return allocated(strdup("GET / HTTP/1.0\r\n\r\n"));
    require_one_word("the path", options->path);
    require_one_word("the server's name", options->host_name);
    const bool ipv6 = strchr(options->host_name, ':') != NULL;
    const bool usual_port = strcmp(options->port, "443") == 0;
    char *request = NULL;
    if (asprintf(&request,
                 "GET %s HTTP/1.1\r\nHost: %s%s%s%s%s\r\nUser-Agent: crosstls\r\nAccept: */*\r\n"
                 "Accept-Encoding: gzip, deflate, br, zstd\r\nConnection: close\r\n\r\n",
                 options->path, ipv6 ? "[" : "", options->host_name, ipv6 ? "]" : "",
                 usual_port ? "" : ":", usual_port ? "" : options->port) < 0)
        die("out of memory");
    return request;
}

static long long parse_size(const char *text, int base)
{
    char *end = NULL;
    const long long size = strtoll(text, &end, base);
    if (end == text || size < 0 || strchr("; \t", *end) == NULL)
        die("the reply is not HTTP: \"%.40s\" is no size", text);
    if (size > MAX_REPLY_BYTES)
        die("the reply is longer than 1 GiB");
    return size;
}

static const char *value_of(const char *header, const char *name)
{
    if (strncasecmp(header, name, strlen(name)) != 0)
        return NULL;
    return header + strlen(name) + strspn(header + strlen(name), " \t");
}

static void keep_header(const char *header, const char *name, char kept[HTTP_LINE_BYTES])
{
    const char *value = value_of(header, name);
    if (value != NULL)
        (void)snprintf(kept, HTTP_LINE_BYTES, "%s", value);
}

/* A redirect fails only once its headers have said where it leads. */
static void check_redirect(const struct reply *reply)
{
    const char *location = value_of(reply->line, "Location:");
    if (reply->status >= 300 && (location != NULL || reply->line[0] == '\0'))
        die("%s failed: the server answered %d%s%s", reply->step, reply->status,
            location != NULL ? ", a redirect to " : "", location != NULL ? location : "");
}

static void check_size(const struct reply *reply, long long body_bytes)
{
    if (reply->ordinary && body_bytes > MAX_PAGE_BYTES)
        die("the page has over 100 MB, which is the limit");
}

static enum reply_part read_status(struct reply *reply)
{
    const size_t version = strlen("HTTP/1.x ");
    if (strncmp(reply->line, "HTTP/1.", strlen("HTTP/1.")) != 0 || strlen(reply->line) <= version)
        die("the reply is not HTTP: it starts with \"%.40s\"", reply->line);
    reply->status = (int)strtol(reply->line + version, NULL, 10);
    if (reply->status < 100 || reply->status >= (reply->ordinary ? 400 : 300))
        die("%s failed: the server answered %.12s", reply->step, reply->line);
    reply->left = -1;
    reply->chunked = false;
    return HEADERS;
}

static enum reply_part read_header(struct reply *reply)
{
    const char *length = value_of(reply->line, "Content-Length:");
    const char *coding = value_of(reply->line, "Transfer-Encoding:");
    check_redirect(reply);
    keep_header(reply->line, "Server:", reply->server);
    keep_header(reply->line, "Content-Encoding:", reply->encoding);
    if (length != NULL)
        reply->left = parse_size(length, 10);
    if (coding != NULL)
        reply->chunked = strcasestr(coding, "chunked") != NULL;
    if (reply->line[0] != '\0')
        return HEADERS;
    if (reply->status < 200) /* An interim reply, such as Early Hints. */
        return STATUS_LINE;
    if (reply->status == 204) /* No Content */
        return COMPLETE;
    if (reply->chunked)
        return CHUNK_SIZE;
    check_size(reply, reply->left);
    return reply->left == 0 ? COMPLETE : BODY;
}

static enum reply_part read_line(struct reply *reply)
{
    switch (reply->part) {
    case STATUS_LINE:
        return read_status(reply);
    case HEADERS:
        return read_header(reply);
    case CHUNK_SIZE:
        reply->left = parse_size(reply->line, 16);
        return reply->left > 0 ? CHUNK : TRAILERS;
    case CHUNK_END:
        if (reply->line[0] != '\0')
            die("the reply is not HTTP: a chunk is longer than it says");
        return CHUNK_SIZE;
    default:
        return reply->line[0] == '\0' ? COMPLETE : TRAILERS;
    }
}

static void take_character(struct reply *reply, char character)
{
    if (character == '\n') {
        reply->line[reply->filled] = '\0';
        reply->filled = 0;
        reply->part = read_line(reply);
    } else if (character != '\r' && reply->filled < sizeof reply->line - 1) {
        /* A line may be quoted in a message, which must stay plain text. */
        const bool plain = isprint((unsigned char)character) || character == '\t';
        reply->line[reply->filled++] = (char)(plain ? character : '?');
    }
}

static size_t take_content(struct reply *reply, size_t size)
{
    if (reply->left >= 0 && (long long)size >= reply->left) {
        size = (size_t)reply->left;
        reply->part = reply->part == CHUNK ? CHUNK_END : COMPLETE;
    }
    reply->left -= (long long)size;
    reply->body_bytes += (long long)size;
    check_size(reply, reply->body_bytes);
    return size;
}

void reply_feed(struct reply *reply, const char *data, size_t size)
{
    reply->all_bytes += (long long)size;
    if (reply->all_bytes > MAX_REPLY_BYTES)
        die("the reply is longer than 1 GiB");
    for (size_t used = 0; used < size && reply->part != COMPLETE;) {
        if (reply->part == BODY || reply->part == CHUNK)
            used += take_content(reply, size - used);
        else
            take_character(reply, data[used++]);
    }
}

bool reply_end(struct reply *reply)
{
    if (reply->part == BODY && reply->left < 0)
        reply->part = COMPLETE;
    return reply->part == COMPLETE;
}
