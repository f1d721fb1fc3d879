/* Preloaded into nginx by `crosstls bench nginx`, to show its memory and its salts. It appends to
 * the files "heap" and "salts" in the folder that NGINX_WATCH names. */
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <openssl/evp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A CROSS signature starts with its salt, which has 32 bytes or more. */
enum { SALT_BYTES = 32 };

static int heap_file, salts_file;
static __typeof__(EVP_DigestSign) *real_sign;

/* One write to a file in append mode, so the records of several workers never mix. */
static void append(int file, const void *record, size_t length)
{
    if (write(file, record, length) != (ssize_t)length)
        _exit(1);
}

/* SIGURG, sent while a process is idle, records the bytes that it has allocated and not freed.
 * Unlike resident memory, this does not depend on how connections overlapped. */
static void report_heap(int signal_number)
{
    const struct mallinfo2 heap = mallinfo2();
    const uint64_t allocated = heap.uordblks + heap.hblkhd;
    (void)signal_number;
    append(heap_file, &allocated, sizeof allocated);
}

/* libssl signs CertificateVerify with this call. */
int EVP_DigestSign(EVP_MD_CTX *context, unsigned char *signature, size_t *length,
                   const unsigned char *message, size_t message_length)
{
    const int status = real_sign(context, signature, length, message, message_length);
    if (status == 1 && signature != NULL && *length >= SALT_BYTES)
        append(salts_file, signature, SALT_BYTES);
    return status;
}

__attribute__((constructor)) static void install(void)
{
    const char *path = getenv("NGINX_WATCH");
    const int folder = path ? open(path, O_DIRECTORY | O_CLOEXEC) : -1;
    heap_file = openat(folder, "heap", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    salts_file = openat(folder, "salts", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    close(folder);
    const void *symbol = dlsym(RTLD_NEXT, "EVP_DigestSign");
    memcpy(&real_sign, &symbol, sizeof real_sign);
    (void)sigaction(SIGURG, &(struct sigaction){.sa_handler = report_heap}, NULL);
}
