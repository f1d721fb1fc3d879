/* Messages that the provider reads for itself. */
#include "support.h"

#include <cross_provider.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { LONG_BYTES = 200003 }; /* several of the provider's pieces */

struct file {
    struct blob content; /* zeros, if it has no data */
    size_t step;         /* the most that one read gives, unless 0 */
    int passes;
    uint64_t next;
    void (*before_second_pass)(struct file *file);
    int failing_pass;
};

static int read_file(void *argument, uint64_t offset, unsigned char *buffer, size_t room,
                     size_t *length)
{
    struct file *file = argument;

    if (offset == 0 && ++file->passes == 2 && file->before_second_pass != NULL)
        file->before_second_pass(file);
    CHECK(offset == 0 || offset == file->next);
    if (offset > 0 && file->passes == file->failing_pass)
        return 0;
    if (file->step != 0 && file->step < room)
        room = file->step;
    *length = file->content.length - offset < room ? file->content.length - offset : room;
    if (file->content.data != NULL)
        memcpy(buffer, file->content.data + offset, *length);
    else
        memset(buffer, 0, *length);
    file->next = offset + *length;
    return 1;
}

static struct blob pattern(size_t length)
{
    struct blob made = new_blob(length);

    for (size_t index = 0; index < length; index++)
        made.data[index] = (uint8_t)(index * index / 7);
    return made;
}

static EVP_MD_CTX *start(EVP_PKEY *key, bool signing, const char *digest, struct file *file)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *inner = NULL;

    CHECK((signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(context, &inner, digest, NULL,
                                                                      NULL, key, NULL));
    CHECK(cross_set_message_source(inner, (cross_message_source){read_file, file}));
    return context;
}

static int sign_file(EVP_PKEY *key, struct file *file, struct blob *signature)
{
    EVP_MD_CTX *context = start(key, true, NULL, file);
    size_t length = 0;

    CHECK(EVP_DigestSign(context, NULL, &length, NULL, 0) && file->passes == 0);
    *signature = new_blob(length);

    int status = EVP_DigestSign(context, signature->data, &signature->length, NULL, 0);
    EVP_MD_CTX_free(context);
    return status;
}

static int verify_file(EVP_PKEY *key, struct file file, struct blob signature)
{
    EVP_MD_CTX *context = start(key, false, NULL, &file);
    int status = EVP_DigestVerify(context, signature.data, signature.length, NULL, 0);

    CHECK(file.passes == 1);
    EVP_MD_CTX_free(context);
    return status;
}

static void a_source_is_the_message(EVP_PKEY *key)
{
    static const size_t shapes[][2] = {{0, 0}, {300, 1}, {65536, 0}, {LONG_BYTES, 4099}};

    for (size_t index = 0; index < sizeof shapes / sizeof *shapes; index++) {
        const struct file file = {.content = pattern(shapes[index][0]), .step = shapes[index][1]};
        struct file signed_file = file;
        struct blob from_memory = sign(key, file.content);
        struct blob from_source;

        CHECK(sign_file(key, &signed_file, &from_source) == 1 && signed_file.passes <= 2);
        CHECK(verifies(key, from_source, file.content));
        CHECK(verify_file(key, file, from_memory) == 1);
        if (file.content.length != 0) {
            file.content.data[file.content.length - 1] ^= 1;
            REFUSED(verify_file(key, file, from_memory), "");
        }
        free(from_source.data);
        free(from_memory.data);
        free(file.content.data);
    }
}

static void a_source_may_be_hashed_first(EVP_PKEY *key)
{
    struct file file = {.content = pattern(LONG_BYTES)};
    struct blob signature = new_blob((size_t)EVP_PKEY_get_size(key));
    EVP_MD_CTX *context = start(key, true, "SHA256", &file);
    uint8_t hash[32];

    CHECK(EVP_DigestSignFinal(context, signature.data, &signature.length) && file.passes == 1);
    CHECK(EVP_Q_digest(NULL, "SHA256", NULL, file.content.data, LONG_BYTES, hash, NULL));
    CHECK(verifies(key, signature, (struct blob){hash, sizeof hash}));
    EVP_MD_CTX_free(context);
    free(signature.data);
    free(file.content.data);
}

static void signs_nothing(EVP_PKEY *key, struct file file, const char *cause)
{
    struct blob signature;

    REFUSED(sign_file(key, &file, &signature), cause);
    for (int index = 0; index < EVP_PKEY_get_size(key); index++)
        CHECK(signature.data[index] == 0);
    free(signature.data);
}

static void a_failed_read_fails_the_call(EVP_PKEY *key)
{
    const struct file file = {.content = pattern(100), .failing_pass = 1};
    struct blob signature = sign(key, file.content);

    signs_nothing(key, file, "cannot be read at byte 100");
    REFUSED(verify_file(key, file, signature), "cannot be read at byte 100");
    free(signature.data);
    free(file.content.data);
}

static void change_first(struct file *file)
{
    file->content.data[0] ^= 1;
}

static void change_last(struct file *file)
{
    file->content.data[file->content.length - 1] ^= 0x80;
}

static void shorten(struct file *file)
{
    file->content.length--;
}

static void lengthen(struct file *file)
{
    file->content.data[file->content.length++] = 0;
}

static void truncate_all(struct file *file)
{
    file->content.length = 0;
}

static void change_step(struct file *file)
{
    file->step = 1001;
}

static void passes_must_agree(EVP_PKEY *key)
{
    void (*const changes[])(struct file *) = {change_first, change_last, shorten, lengthen,
                                              truncate_all};
    struct file file = {.content = {pattern(LONG_BYTES + 1).data, LONG_BYTES}};
    struct blob signature;

    signs_nothing(key, (struct file){.content = file.content, .failing_pass = 2}, "cannot be read");
    for (size_t index = 0; index < sizeof changes / sizeof *changes; index++) {
        file.before_second_pass = changes[index];
        signs_nothing(key, file, "the message changed while it was being signed");
    }
    file.before_second_pass = change_step;
    CHECK(sign_file(key, &file, &signature) == 1 && verifies(key, signature, file.content));
    free(signature.data);
    free(file.content.data);
}

static void a_source_serves_one_call(EVP_PKEY *key)
{
    struct file file = {.content = TEXT("file")};
    const cross_message_source source = {read_file, &file};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_MD_CTX *pieces = start(key, true, NULL, &file);
    const size_t room = (size_t)EVP_PKEY_get_size(key);
    struct blob out = new_blob(room);

    REFUSED(EVP_DigestSignUpdate(pieces, "m", 1), "as well as");
    CHECK(EVP_PKEY_sign_init(context) == 1 && cross_set_message_source(context, source));
    REFUSED(EVP_PKEY_sign(context, out.data, &out.length, (const uint8_t *)"m", 1), "as well as");

    CHECK(EVP_PKEY_sign_init(context) == 1 && cross_set_message_source(context, source));
    REFUSED(cross_set_message_source(context, (cross_message_source){NULL, NULL}), "must be");
    CHECK(EVP_PKEY_sign(context, out.data, &out.length, NULL, 0) == 1);
    CHECK(verifies(key, out, file.content));
    out.length = room;
    REFUSED(EVP_PKEY_sign(context, out.data, &out.length, NULL, 0), "has ended");

    CHECK(EVP_PKEY_sign_init(context) == 1);
    CHECK(EVP_PKEY_sign(context, out.data, &out.length, NULL, 0) == 1);
    CHECK(verifies(key, out, TEXT("")));
    EVP_MD_CTX_free(pieces);
    EVP_PKEY_CTX_free(context);
    free(out.data);
}

static void another_provider_takes_no_source(EVP_PKEY *key)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *inner = NULL;

    CHECK(EVP_DigestSignInit_ex(context, &inner, NULL, NULL, "provider=default", key, NULL));
    CHECK(!cross_set_message_source(inner, (cross_message_source){read_file, NULL}));
    EVP_MD_CTX_free(context);
}

static void a_long_source_takes_no_memory(EVP_PKEY *key)
{
    const struct file file = {.content = {NULL, 64 << 20}};
    struct file signed_file = file;
    struct blob signature;
    struct rusage before;
    struct rusage after;

    CHECK(getrusage(RUSAGE_SELF, &before) == 0);
    CHECK(sign_file(key, &signed_file, &signature) == 1 && verify_file(key, file, signature) == 1);
    CHECK(getrusage(RUSAGE_SELF, &after) == 0 && after.ru_maxrss - before.ru_maxrss < 8 << 10);
    free(signature.data);
}

const struct test_case source_cases[] = {
    {"a_source_is_the_message", a_source_is_the_message},
    {"a_source_may_be_hashed_first", a_source_may_be_hashed_first},
    {"a_failed_read_fails_the_call", a_failed_read_fails_the_call},
    {"passes_must_agree", passes_must_agree},
    {"a_source_serves_one_call", a_source_serves_one_call},
    {"another_provider_takes_no_source", another_provider_takes_no_source},
    {"a_long_source_takes_no_memory", a_long_source_takes_no_memory},
    {NULL, NULL},
};
