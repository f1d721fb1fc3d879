/* Answers the file "requests" in the file "answers", on a board or on this CPU. The requests are
 * those of tests/lattice/requests.c. Each is the first letter of its action, and five fields that
 * follow their lengths. An answer is a status, and then the outputs, even after an error. */
#include <crosstls/fixed.h>
#include <string.h>

#include "../../embedded/measure/files.h"
#include "../../engines/core/include/hash/secrets.h"

enum { FIELDS = 5, OUTPUTS = 2 };

#ifdef __linux__
/* Of the exact size, for the sanitizers. */
#define room(number, length) malloc(length)
#define release free
#else
#include "board.h"
/* At odd addresses. */
#define room(number, length) (flash_image + 0x4000 * (number) + 1)
#define release (void)
#endif

typedef struct field {
    uint8_t *bytes;
    size_t length;
} field;

static field in[FIELDS], out[OUTPUTS];

static uint8_t *output(size_t number, size_t length)
{
    out[number] = (field){room(FIELDS + number, length), length};
    return memset(out[number].bytes, 0xaa, length);
}

#if FIXED_CIPHERTEXT_BYTES
static engine_status use(char action)
{
    if (action == 'e') {
        ct_classify(in[1].bytes, in[1].length);
        return fixed_encapsulate(in[0].bytes, output(0, FIXED_CIPHERTEXT_BYTES),
                                 output(1, FIXED_SHARED_SECRET_BYTES), in[1].bytes);
    }
    ct_classify(in[0].bytes, FIXED_PUBLIC_KEY_BYTES - 32);
    ct_classify(in[0].bytes + FIXED_SECRET_KEY_BYTES - 32, 32);
    return fixed_decapsulate(in[0].bytes, output(0, FIXED_SHARED_SECRET_BYTES), in[1].bytes);
}
#else
static bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(bytes, in[4].bytes + offset, length);
    return true;
}

static bool write_signature(void *unused, const uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(out[0].bytes + out[0].length, bytes, length);
    out[0].length += length;
    return true;
}

static engine_status use(char action)
{
    const engine_message message = {in[3].bytes, in[3].length, NULL,
                                    in[2].bytes, in[2].length, in[1].bytes[0]};
    if (action == 'v')
        return fixed_verify(in[0].bytes, &(fixed_reader){read_signature, NULL, in[4].length},
                            &message);
    static const uint8_t zeros[FIXED_RANDOMNESS_BYTES];
    out[0] = (field){output(0, FIXED_SIGNATURE_BYTES), 0};
    ct_classify(in[0].bytes + 32, 32);
    ct_classify(in[0].bytes + 128, FIXED_SECRET_KEY_BYTES - 128);
    ct_classify(in[4].bytes, in[4].length);
    return fixed_sign_unhedged(in[0].bytes, &(fixed_writer){write_signature, NULL}, &message,
                               in[4].length > 0 ? in[4].bytes : zeros);
}
#endif

/* The seed is where the secret key goes. */
static engine_status make_keys(void)
{
    uint8_t *secret = memcpy(output(1, FIXED_SECRET_KEY_BYTES), in[0].bytes, FIXED_SEED_BYTES);
    ct_classify(secret, FIXED_SEED_BYTES);
    return fixed_derive_keys(output(0, FIXED_PUBLIC_KEY_BYTES), secret, secret);
}

static void take(int file, void *bytes, size_t length)
{
    require(read(file, bytes, length) == (ssize_t)length, "the requests are cut short");
}

static void put(int file, const void *bytes, size_t length)
{
    ct_declassify(bytes, length);
    require(length == 0 || write(file, bytes, length) == (ssize_t)length, "cannot write a file");
}

int main(void)
{
    const int requests = open("requests", O_RDONLY);
    const int answers = open("answers", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    for (char action; read(requests, &action, 1) == 1;) {
        for (size_t i = 0; i < FIELDS; i++) {
            uint16_t length;
            take(requests, &length, sizeof length);
            in[i] = (field){room(i, length), length};
            take(requests, in[i].bytes, length);
        }
        const uint8_t status = (uint8_t)(action == 'k' ? make_keys() : use(action));
        put(answers, &status, 1);
        for (size_t i = 0; i < OUTPUTS; i++) {
            put(answers, &(uint16_t){(uint16_t)out[i].length}, sizeof(uint16_t));
            put(answers, out[i].bytes, out[i].length);
            release(out[i].bytes);
            out[i] = (field){0};
        }
        for (size_t i = 0; i < FIELDS; i++)
            release(in[i].bytes);
    }
    return 0;
}
