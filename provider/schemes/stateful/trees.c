#include "schemes/stateful/trees.h"

#include "core/provider.h"
#include "schemes/native.h"
#include "schemes/stateful/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNFINISHED_SUFFIX TREES_SUFFIX ".new"

/* No set's cache comes near MOST_BYTES. */
enum { PATH_ROOM = STATE_PATH_ROOM + sizeof UNFINISHED_SUFFIX, MOST_BYTES = 256 << 20 };

static void import(stateful_signer *signer, const char *state_path)
{
    char path[PATH_ROOM];
    struct stat status;

    (void)snprintf(path, sizeof path, "%s" TREES_SUFFIX, state_path);

    int descriptor = file_open(path, O_RDONLY);
    if (descriptor < 0)
        return;
    if (fstat(descriptor, &status) == 0 && status.st_size > 0 && status.st_size <= MOST_BYTES) {
        struct buffer cache = {OPENSSL_zalloc((size_t)status.st_size), (size_t)status.st_size};

        if (cache.data != NULL && file_read(descriptor, cache))
            (void)stateful_cache_import(signer, cache.data, cache.length);
        OPENSSL_free(cache.data);
    }
    (void)close(descriptor);
}

stateful_signer *trees_load(const struct algorithm *algorithm, const struct secret *secret)
{
    unsigned threads = algorithm->provider->settings.threads;
    const stateful_options options = {
        .threads = threads,
        .parallel_for = threads > 1 ? native_spread : NULL,
        .secret_alloc = native_allocate_secret,
        .secret_free = native_free_secret,
    };
    stateful_signer *signer = NULL;

    if (engine_succeeded(algorithm, PROV_R_INVALID_KEY,
                         stateful_signer_new(&signer, &secret->params, secret->seed.data,
                                             secret->seed.length, &options)))
        import(signer, secret->state_path);
    return signer;
}

/* Without a sync: a file that a power cut spoils fails its tag, and is built again. */
static bool replace(const char *path, const char *unfinished, struct bytes cache)
{
    (void)unlink(unfinished);

    int descriptor = file_open(unfinished, O_WRONLY | O_CREAT | O_EXCL);
    if (descriptor < 0)
        return false;

    bool written = file_write(descriptor, cache, 0);
    return close(descriptor) == 0 && written && rename(unfinished, path) == 0;
}

void trees_store(stateful_signer *signer, const struct state_file *locked)
{
    char path[PATH_ROOM];
    char unfinished[PATH_ROOM];
    size_t length = stateful_cache_bytes(signer);
    uint8_t *cache = OPENSSL_malloc(length);

    (void)snprintf(path, sizeof path, "%s" TREES_SUFFIX, locked->path);
    (void)snprintf(unfinished, sizeof unfinished, "%s" UNFINISHED_SUFFIX, locked->path);
    if (cache != NULL && stateful_cache_export(signer, cache, length) == STATEFUL_OK &&
        !replace(path, unfinished, (struct bytes){cache, length})) {
        if (host_is_openssl_command())
            error_warn("cannot write %s (%m), so signing will be slower", path);
        (void)unlink(unfinished);
    }
    OPENSSL_free(cache);
}
