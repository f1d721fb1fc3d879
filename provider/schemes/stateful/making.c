/* New states. One is made without indexes, then its key file is put in place, and only then does it
 * get them. They move with one line of the log: a failure before that line changes nothing, and
 * whatever is left undone after it is done when the new state is next opened. */
#include "schemes/stateful/actions.h"

#include "schemes/stateful/ledger.h"
#include "schemes/stateful/owner.h"
#include "schemes/stateful/paths.h"
#include "schemes/stateful/trees.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool name_state(struct secret *secret, const struct algorithm *algorithm,
                       const struct request *request)
{
    return path_of_new_state(algorithm, request->state, secret->state_path) &&
           anchor_probe(algorithm, request->tpm);
}

static void remove_state(struct state_file *file)
{
    (void)anchor_release(file->algorithm, &file->state.anchor);
    (void)unlink(file->path);
    state_close(file);
}

/* Makes a state that awaits its indexes, of which the log grants it `count` at once, and publishes
 * its key. It leaves nothing but that line when it fails. */
static bool begin_state(struct state_file *file, struct log *log, const struct key *key,
                        const struct secret *secret, const struct request *request, uint64_t count)
{
    const struct algorithm *algorithm = key->algorithm;
    char key_file[STATE_PATH_ROOM];

    *file = (struct state_file){
        .algorithm = algorithm, .path = secret->state_path, .state.awaiting = true};
    memcpy(file->state.key_id, secret->id, sizeof secret->id);
    memcpy(file->state.log, log->path, sizeof log->path);
    if (!algorithm_draw_random(algorithm, file->state.id, STATE_ID_BYTES) ||
        !anchor_create(algorithm, &file->state.anchor, request->tpm))
        return false;
    if (!state_create(file)) {
        (void)anchor_release(algorithm, &file->state.anchor);
        return false;
    }
    path_of_key_file(request->new_key_file, key_file);

    struct log_line line = ledger_line(file, LOG_MADE, key_file);
    line.range.end = count;
    if (log_append(log, &line) && request_publish_key(request, key))
        return true;
    remove_state(file);
    return false;
}

static void abandon_state(struct state_file *file, const struct request *request)
{
    if (request->caller.withdraw_key != NULL)
        request->caller.withdraw_key(request->caller.context);
    remove_state(file);
}

static bool parse_parameters(struct secret *secret, const struct algorithm *algorithm,
                             const char *text)
{
    stateful_status status = stateful_params_parse(&secret->params, scheme_of(algorithm),
                                                   text != NULL ? text : algorithm->variant);

    return status == STATEFUL_OK || FAIL(algorithm, PROV_R_INVALID_DATA, "parameters:%.100s: %s",
                                         text, stateful_status_text(status));
}

static bool make_first_state(const struct key *key, const struct secret *secret,
                             const struct request *request, stateful_signer *signer)
{
    const uint64_t count = secret->params.signatures;
    struct state_file file;
    struct log log;

    if (!log_name(&log, key->algorithm, secret->id))
        return false;
    if (!log_open(&log, true)) {
        log_discard(&log);
        return false;
    }

    bool begun = begin_state(&file, &log, key, secret, request, count);
    bool filled = begun && ledger_fill(&file, (struct range){0, count});
    if (filled) {
        trees_store(signer, &file);
        state_close(&file);
    } else {
        if (begun)
            abandon_state(&file, request);
        log_discard(&log);
    }
    log_close(&log);
    return filled;
}

/* Spares the user a long wait for a refusal. The key has no name yet, so any will do. */
static bool probe_log(const struct algorithm *algorithm)
{
    struct log log;

    return log_name(&log, algorithm, (const uint8_t[CHECKSUM_BYTES]){0}) && log_probe(&log);
}

bool action_generate(struct key *key, struct secret *secret, const struct request *request)
{
    const struct algorithm *algorithm = key->algorithm;
    uint8_t seed[STATEFUL_MAX_SEED_BYTES];
    uint8_t public_key[STATEFUL_MAX_PUBLIC_KEY_BYTES];
    stateful_signer *signer = NULL;

    if (!parse_parameters(secret, algorithm, request->parameters) ||
        !name_state(secret, algorithm, request) || !probe_log(algorithm))
        return false;
    secret->seed = (struct bytes){seed, secret->params.seed_bytes};
    secret->public_key = (struct bytes){public_key, secret->params.public_key_bytes};
    if (algorithm_draw_random(algorithm, seed, secret->seed.length))
        signer = trees_load(algorithm, secret);
    stateful_signer_watch(signer, request->caller.progress, request->caller.context);

    bool ok =
        signer != NULL &&
        engine_succeeded(algorithm, PROV_R_FAILED_TO_GENERATE_KEY,
                         stateful_public_key(signer, public_key)) &&
        engine_succeeded(algorithm, PROV_R_FAILED_TO_GENERATE_KEY, stateful_prepare(signer, 0)) &&
        secret_write(secret, key) && request_write_key(request, key) &&
        make_first_state(key, secret, request, signer);
    stateful_signer_free(signer);
    OPENSSL_cleanse(seed, sizeof seed);
    secret->seed = secret->public_key = NO_BYTES;
    return ok;
}

static bool choose_share(const struct state_file *source, const char *text, struct range *share)
{
    const struct range range = source->state.range;
    bool all = strcasecmp(text, "all") == 0;

    errno = 0;

    uint64_t count = all ? range_size(range) : strtoull(text, NULL, 10);
    *share = (struct range){range.end - count, range.end};
    return all ||
           (text[strspn(text, "0123456789")] == '\0' && errno == 0 && count >= 1 &&
            count <= range_size(range)) ||
           FAIL_STATE(source,
                      "can give from 1 to %" PRIu64 " signatures, or all, but not \"%.40s\"",
                      range_size(range), text);
}

/* The indexes are the share's by now, so its key must reach the user whatever else fails. */
static void move_indexes(struct state_file *source, struct state_file *share, struct range range)
{
    const char *cause = "";

    (void)ERR_set_mark();
    if (!ledger_hand_over(source, &range) || !ledger_fill(share, range)) {
        (void)ERR_peek_last_error_data(&cause, NULL);
        error_warn("the split is in the log, but not yet in both states (%s). Sign with the share "
                   "or repair it on this machine, before you move either",
                   cause);
    }
    (void)ERR_pop_to_mark();
}

static bool split_locked(struct ledger *source, const struct key *key, const struct secret *secret,
                         const struct request *request, stateful_signer *signer)
{
    char owner[STATE_PATH_ROOM];
    struct state_file share;
    struct range range;

    if (!owner_check(&source->log, &source->file, request, owner) || !ledger_consult(source) ||
        !ledger_require_index(source) ||
        !choose_share(&source->file, request->signatures, &range) ||
        !engine_succeeded(key->algorithm, PROV_R_FAILED_TO_GENERATE_KEY,
                          stateful_prepare(signer, range.next)) ||
        !request_write_key(request, key) ||
        !begin_state(&share, &source->log, key, secret, request, 0))
        return false;
    ledger_warn_of_skip(source);

    struct log_line line = ledger_line(&source->file, LOG_SPLIT, owner);
    line.range.end = range.next;
    line.share = range;
    memcpy(line.share_id, share.state.id, sizeof line.share_id);
    if (!log_append(&source->log, &line)) {
        abandon_state(&share, request);
        return false;
    }
    move_indexes(&source->file, &share, range);
    trees_store(signer, &share);
    state_close(&share);
    return true;
}

bool action_split(struct key *key, struct secret *secret, const struct request *request)
{
    const struct algorithm *algorithm = key->algorithm;
    struct secret new_secret = *secret;
    struct ledger source;

    if (!name_state(&new_secret, algorithm, request) || !secret_write(&new_secret, key) ||
        !ledger_open(&source, algorithm, secret->state_path, secret->id, STATE_CHANGE))
        return false;

    stateful_signer *signer = trees_load(algorithm, secret);
    stateful_signer_watch(signer, request->caller.progress, request->caller.context);

    bool ok = signer != NULL && split_locked(&source, key, &new_secret, request, signer);
    ledger_close(&source);
    stateful_signer_free(signer);
    return ok;
}
