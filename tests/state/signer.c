/* Uses a stateful key as an application would: state-signer MODE KEY NUMBER...
 *
 * Each signature goes to stdout in one write, after the 16 random bytes that it signs. */
#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

enum { MESSAGE_BYTES = 16, ROOM = 1 << 14, MOST_THREADS = 16 };

static EVP_PKEY *key;
static atomic_long wanted;

static void check(bool holds, const char *condition)
{
    if (holds)
        return;
    (void)fprintf(stderr, "failed: %s\n", condition);
    ERR_print_errors_fp(stderr);
    _exit(1);
}

static EVP_MD_CTX *signing_with(EVP_PKEY *signer)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    CHECK(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, signer, NULL) == 1);
    return context;
}

static void sign_once(EVP_PKEY *signer)
{
    static const uint8_t zeros[ROOM];
    EVP_MD_CTX *context = signing_with(signer);
    uint8_t record[MESSAGE_BYTES + ROOM] = {0};
    size_t length = ROOM;

    CHECK(getrandom(record, MESSAGE_BYTES, 0) == MESSAGE_BYTES);

    bool has_signed =
        EVP_DigestSign(context, record + MESSAGE_BYTES, &length, record, MESSAGE_BYTES) == 1;
    CHECK(has_signed || memcmp(record + MESSAGE_BYTES, zeros, ROOM) == 0);
    CHECK(has_signed);
    length += MESSAGE_BYTES;
    CHECK(write(STDOUT_FILENO, record, length) == (ssize_t)length);
    EVP_MD_CTX_free(context);
}

/* With a copy of the key, if `copy` is set. */
static void *sign_while_wanted(void *copy)
{
    EVP_PKEY *own = copy != NULL ? EVP_PKEY_dup(key) : NULL;

    while (wanted-- > 0)
        sign_once(own != NULL ? own : key);
    EVP_PKEY_free(own);
    return NULL;
}

static void in_threads(long count)
{
    pthread_t threads[MOST_THREADS];

    CHECK(count <= MOST_THREADS);
    for (long index = 1; index < count; index++)
        CHECK(pthread_create(&threads[index], NULL, sign_while_wanted, index % 3 ? NULL : key) ==
              0);
    (void)sign_while_wanted(NULL);
    for (long index = 1; index < count; index++)
        CHECK(pthread_join(threads[index], NULL) == 0);
}

/* Children are forked while another thread is in the middle of a signature. */
static void in_children(long count)
{
    pthread_t thread;
    int status = 0;

    sign_once(key);
    CHECK(pthread_create(&thread, NULL, sign_while_wanted, NULL) == 0);
    for (long index = 0; index < count; index++) {
        if (fork() == 0) {
            sign_once(key);
            sign_once(key);
            _exit(0);
        }
        (void)usleep(500);
    }
    for (long index = 0; index < count; index++)
        CHECK(wait(&status) > 0 && status == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

/* At SIGUSR1, forks and dies while another thread is signing. */
static void in_an_orphan(void)
{
    enum { PATIENCE_S = 60 };
    pthread_t thread;
    sigset_t signals;

    CHECK(sigemptyset(&signals) == 0 && sigaddset(&signals, SIGUSR1) == 0);
    CHECK(pthread_sigmask(SIG_BLOCK, &signals, NULL) == 0);
    CHECK(pthread_create(&thread, NULL, sign_while_wanted, NULL) == 0);
    CHECK(sigwait(&signals, &(int){0}) == 0);
    if (fork() != 0)
        (void)raise(SIGKILL);
    (void)alarm(PATIENCE_S);
    sign_once(key);
    _exit(0);
}

/* Everything short of signing, and then one signature each by a copy and by an import. */
static void handle(void)
{
    EVP_MD_CTX *context = signing_with(key);
    EVP_MD_CTX *second = EVP_MD_CTX_new();
    EVP_PKEY_CTX *checker = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    EVP_PKEY *imported = NULL;
    OSSL_PARAM *exported = NULL;
    uint8_t room[ROOM] = {0};
    size_t length = 0;

    CHECK(EVP_PKEY_check(checker) == 1 && EVP_PKEY_pairwise_check(checker) == 1);
    CHECK(EVP_DigestSign(context, NULL, &length, room, 1) == 1);
    CHECK(length == (size_t)EVP_PKEY_get_size(key));
    CHECK(EVP_DigestSignInit_ex(second, NULL, "SHA256", NULL, NULL, key, NULL) != 1);
    CHECK(EVP_MD_CTX_copy_ex(second, context) == 1 && EVP_DigestSignUpdate(second, room, 1) == 1);
    CHECK(EVP_DigestSignFinal(second, NULL, &length) == 1);
    length--;
    CHECK(EVP_DigestSign(context, room, &length, room, 1) != 1);
    CHECK(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &exported) == 1);
    CHECK(EVP_PKEY_fromdata_init(checker) == 1 &&
          EVP_PKEY_fromdata(checker, &imported, EVP_PKEY_KEYPAIR, exported) == 1);
    CHECK(EVP_PKEY_eq(key, imported) == 1 && EVP_PKEY_eq(key, copy) == 1);
    sign_once(copy);
    sign_once(imported);
    OSSL_PARAM_free(exported);
    EVP_PKEY_free(imported);
    EVP_PKEY_free(copy);
    EVP_PKEY_CTX_free(checker);
    EVP_MD_CTX_free(second);
    EVP_MD_CTX_free(context);
}

/* One signature for each byte of stdin. */
static void on_request(void)
{
    while (getchar() != EOF)
        sign_once(key);
}

/* Makes an HSS key with the options NAME VALUE..., and writes its bare bytes to `path`. Stops while
 * it has the key and after freeing it, for the test to search its memory. */
static void generate_and_stop(const char *path, char **options)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "HSS", NULL);
    int out = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    uint8_t bare[ROOM];
    size_t length = sizeof bare;

    CHECK(EVP_PKEY_keygen_init(context) == 1);
    for (; *options != NULL; options += 2)
        CHECK(EVP_PKEY_CTX_ctrl_str(context, options[0], options[1]) == 1);
    CHECK(EVP_PKEY_keygen(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    CHECK(EVP_PKEY_get_raw_private_key(key, bare, &length) == 1);
    CHECK(write(out, bare, length) == (ssize_t)length && close(out) == 0);
    OPENSSL_cleanse(bare, length);
    (void)raise(SIGSTOP);
    sign_once(key);
    EVP_PKEY_free(key);
    (void)raise(SIGSTOP);
}

int main(int argc, char **argv)
{
    CHECK(argc >= 3);
    if (strcmp(argv[1], "generate") == 0) {
        generate_and_stop(argv[2], argv + 3);
        return 0;
    }

    BIO *file = BIO_new_file(argv[2], "r");
    long count = argc > 4 ? strtol(argv[4], NULL, 10) : 1;
    key = PEM_read_bio_PrivateKey(file, NULL, NULL, NULL);
    BIO_free(file);
    CHECK(key != NULL);
    wanted = argc > 3 ? strtol(argv[3], NULL, 10) : 1;
    if (strcmp(argv[1], "threads") == 0)
        in_threads(count);
    else if (strcmp(argv[1], "fork") == 0)
        in_children(count);
    else if (strcmp(argv[1], "orphan") == 0)
        in_an_orphan();
    else if (strcmp(argv[1], "handle") == 0)
        handle();
    else
        on_request();
    EVP_PKEY_free(key);
    return 0;
}
