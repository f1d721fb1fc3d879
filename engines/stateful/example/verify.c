/* Usage: verify PUBLIC_KEY SIGNATURE MESSAGE. The first two hold raw HSS bytes. */
#include <stateful.h>
#include <stdio.h>
#include <stdlib.h>

static bool read_at(void *file, size_t offset, uint8_t *bytes, size_t length)
{
    return fseek(file, (long)offset, SEEK_SET) == 0 && fread(bytes, 1, length, file) == length;
}

static stateful_source open_source(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long length = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0) {
        perror(path);
        exit(2);
    }
    return (stateful_source){read_at, file, (size_t)length};
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("usage: verify PUBLIC_KEY SIGNATURE MESSAGE\n", stderr);
        return 2;
    }
    const stateful_source key = open_source(argv[1]);
    const stateful_source signature = open_source(argv[2]);
    const stateful_source message = open_source(argv[3]);
    uint8_t public_key[STATEFUL_MAX_PUBLIC_KEY_BYTES];

    stateful_status status = STATEFUL_ERROR_KEY_LENGTH;
    if (key.length <= sizeof public_key && read_at(key.context, 0, public_key, key.length))
        status = stateful_hss_verify_stream(&signature, &message, public_key, key.length);
    puts(stateful_status_text(status));
    return status != STATEFUL_OK;
}
