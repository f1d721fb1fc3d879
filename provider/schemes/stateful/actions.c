#include "schemes/stateful/actions.h"

#include "schemes/stateful/trees.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define FAIL_PATH(algorithm, format, ...)                                                          \
    FAIL(algorithm, PROV_R_INVALID_DATA, "the state " format, ##__VA_ARGS__)

/* A key names its state from the root and through no link, so that neither the working folder nor
 * the place of the key file can lead it to another. */
static bool set_path(struct secret *secret, const struct algorithm *algorithm, const char *real,
                     const char *name)
{
    char *path = secret->state_path;
    const char *slash = *name == '\0' || strcmp(real, "/") == 0 ? "" : "/";

    if (snprintf(path, STATE_PATH_ROOM, "%s%s%s", real, slash, name) >= STATE_PATH_ROOM)
        return FAIL_PATH(algorithm, "needs a path of at most %d bytes", STATE_PATH_ROOM - 1);
    if (!text_is_plain(path))
        return FAIL_PATH(algorithm, "needs a path without control characters");
    return strstr(strrchr(path, '/'), TREES_SUFFIX) == NULL ||
           FAIL_PATH(algorithm, "needs a name without %s, which marks a cache", TREES_SUFFIX);
}

static bool name_existing(struct secret *secret, const struct algorithm *algorithm,
                          const char *typed)
{
    char real[PATH_MAX];

    return realpath(typed, real) != NULL ? set_path(secret, algorithm, real, "")
                                         : FAIL_PATH(algorithm, "%s cannot be opened: %m", typed);
}

/* These checks only spare the user a long wait for a refusal: state_create has the last word. */
static bool name_new(struct secret *secret, const struct algorithm *algorithm,
                     const struct request *request)
{
    const char *typed = request->state;
    const char *slash = strrchr(typed, '/');
    const char *name = slash != NULL ? slash + 1 : typed;
    char folder[PATH_MAX];
    char real[PATH_MAX];
    struct stat status;

    if (*name == '\0')
        return FAIL_PATH(algorithm, "needs the name of a file");
    if (lstat(typed, &status) == 0)
        return FAIL_PATH(algorithm, "%s exists already, and a state is never overwritten", typed);
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(name - typed), typed);
    if (errno != ENOENT || realpath(folder, real) == NULL || eaccess(real, W_OK) != 0)
        return FAIL_PATH(algorithm, "%.*s cannot be created: %m", STATE_PATH_ROOM, typed);
    return set_path(secret, algorithm, real, name) && anchor_probe(algorithm, request->tpm);
}

/* Makes a state without indexes, and with its place in the TPM. */
static bool begin_state(struct state_file *file, const struct algorithm *algorithm,
                        const struct secret *secret, const char *tpm)
{
    if (!state_create(file, algorithm, secret->state_path, secret->id))
        return false;
    if (anchor_create(algorithm, &file->state.anchor, tpm))
        return true;
    (void)unlink(file->path);
    state_close(file);
    return false;
}

static bool fill_state(struct state_file *file, struct range range)
{
    file->state.range = range;
    return anchor_fill(file->algorithm, &file->state.anchor, range) && state_store(file);
}

/* Keeps the new state, with the trees of its first index, or removes it. Returns `filled`. */
static bool finish_state(struct state_file *file, stateful_signer *signer, bool filled)
{
    if (filled) {
        (void)stateful_prepare(signer,
                               file->state.range.next); /* or else the first signature will */
        trees_store(signer, file);
    } else {
        anchor_release(file->algorithm, &file->state.anchor);
        (void)unlink(file->path);
    }
    state_close(file);
    return filled;
}

static bool parse_parameters(struct secret *secret, const struct algorithm *algorithm,
                             const char *text)
{
    stateful_status status = stateful_params_parse(&secret->params, scheme_of(algorithm),
                                                   text != NULL ? text : algorithm->variant);

    return status == STATEFUL_OK || FAIL(algorithm, PROV_R_INVALID_DATA, "parameters:%.100s: %s",
                                         text, stateful_status_text(status));
}

bool action_generate(struct key *key, struct secret *secret, const struct request *request)
{
    const struct algorithm *algorithm = key->algorithm;
    uint8_t seed[STATEFUL_MAX_SEED_BYTES];
    uint8_t public_key[STATEFUL_MAX_PUBLIC_KEY_BYTES];
    stateful_signer *signer = NULL;
    struct state_file file;

    if (!parse_parameters(secret, algorithm, request->parameters) ||
        !name_new(secret, algorithm, request))
        return false;
    secret->seed = (struct bytes){seed, secret->params.seed_bytes};
    secret->public_key = (struct bytes){public_key, secret->params.public_key_bytes};
    if (algorithm_draw_random(algorithm, seed, secret->seed.length))
        signer = trees_load(algorithm, secret);

    bool ok = signer != NULL &&
              engine_succeeded(algorithm, PROV_R_FAILED_TO_GENERATE_KEY,
                               stateful_public_key(signer, public_key)) &&
              secret_write(secret, key) && begin_state(&file, algorithm, secret, request->tpm) &&
              finish_state(&file, signer,
                           fill_state(&file, (struct range){0, secret->params.signatures}));
    stateful_signer_free(signer);
    OPENSSL_cleanse(seed, sizeof seed);
    secret->seed = secret->public_key = NO_BYTES;
    return ok;
}

static bool parse_count(const struct state_file *source, const char *text, uint64_t *count)
{
    uint64_t remaining = range_size(source->state.range);
    bool all = strcasecmp(text, "all") == 0;

    if (remaining == 0)
        return FAIL_STATE(source, "is exhausted: it has no index left");
    errno = 0;
    *count = all ? remaining : strtoull(text, NULL, 10);
    return all ||
           (text[strspn(text, "0123456789")] == '\0' && errno == 0 && *count >= 1 &&
            *count <= remaining) ||
           FAIL_STATE(source,
                      "can give from 1 to %" PRIu64 " signatures, or all, but not \"%.40s\"",
                      remaining, text);
}

static bool move_indexes(struct state_file *source, struct state_file *share, uint64_t count)
{
    struct range range;

    return anchor_give(source->algorithm, &source->state.anchor, &source->state.range, count,
                       &range) &&
           state_store(source) && fill_state(share, range);
}

bool action_split(struct key *key, struct secret *secret, const struct request *request)
{
    const struct algorithm *algorithm = key->algorithm;
    struct secret new_secret = *secret;
    struct state_file source;
    struct state_file share;
    uint64_t count = 0;

    if (!name_new(&new_secret, algorithm, request) || !secret_write(&new_secret, key) ||
        !state_open(&source, algorithm, secret->state_path, secret->id, STATE_CHANGE))
        return false;

    stateful_signer *signer = trees_load(algorithm, secret);
    bool begun = signer != NULL &&
                 anchor_consult(algorithm, &source.state.anchor, &source.state.range) &&
                 parse_count(&source, request->signatures, &count) &&
                 begin_state(&share, algorithm, &new_secret, request->tpm);
    bool moved = begun && move_indexes(&source, &share, count);
    state_close(&source);

    bool ok = begun && finish_state(&share, signer, moved);
    stateful_signer_free(signer);
    return ok;
}

bool action_relocate(struct key *key, struct secret *secret, const struct request *request)
{
    char former[STATE_PATH_ROOM];
    struct state_file file;

    memcpy(former, secret->state_path, sizeof former);
    if (!name_existing(secret, key->algorithm, request->state) || !secret_write(secret, key) ||
        !state_open(&file, key->algorithm, secret->state_path, secret->id, STATE_ADOPT))
        return false;

    bool ok = state_adopt(&file, former);
    state_close(&file);
    return ok;
}

bool action_repair(struct key *key, struct secret *secret, const struct request *request)
{
    struct state_file file;

    if (!secret_write(secret, key) ||
        (request->state != NULL && !name_existing(secret, key->algorithm, request->state)) ||
        !state_open(&file, key->algorithm, secret->state_path, secret->id, STATE_REPAIR))
        return false;

    bool ok = state_repair(&file);
    state_close(&file);
    return ok;
}

bool action_retire(struct key *key, struct secret *secret, const struct request *request)
{
    struct state_file file;

    (void)request;
    if (!secret_write(secret, key) ||
        !state_open(&file, key->algorithm, secret->state_path, secret->id, STATE_REPAIR))
        return false;

    struct anchor anchor = file.state.anchor;
    file.state.range.next = file.state.range.end;
    file.state.anchor = (struct anchor){0};

    bool ok = state_repair(&file);
    if (ok)
        anchor_release(key->algorithm, &anchor);
    OPENSSL_cleanse(&anchor, sizeof anchor);
    state_close(&file);
    return ok;
}
