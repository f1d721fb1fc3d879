#include "schemes/stateful/ledger.h"

#include "core/provider.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

struct log_line ledger_line(const struct state_file *file, enum log_event event,
                            const char *key_file)
{
    const struct state *state = &file->state;
    struct log_line line = {.event = event,
                            .range = state->range,
                            .inode = state_inode(file),
                            .handle = state->anchor.handle};

    memcpy(line.state_id, state->id, sizeof line.state_id);
    memcpy(line.tpm, state->anchor.address, sizeof line.tpm);
    (void)OPENSSL_strlcpy(line.path, file->path, sizeof line.path);
    (void)OPENSSL_strlcpy(line.key_file, key_file, sizeof line.key_file);
    return line;
}

bool ledger_hand_over(struct state_file *source, struct range *share)
{
    struct range *range = &source->state.range;

    if (!anchor_cut(source->algorithm, &source->state.anchor, range, share->next))
        return false;
    range_narrow(share, (struct range){range->end, share->end});
    return state_store(source);
}

bool ledger_fill(struct state_file *file, struct range range)
{
    file->state.range = range;
    file->state.first = range.next;
    file->state.awaiting = false;
    return anchor_write_end(file->algorithm, &file->state.anchor, range.end) && state_store(file);
}

static bool is_share_in(const struct log_line *line, const struct state *state)
{
    return line->event == LOG_SPLIT && memcmp(line->share_id, state->id, sizeof state->id) == 0;
}

/* The source must lose the indexes too, or it could take them to another machine. One that is no
 * longer there to be changed is left to the log. */
static bool finish_split(struct ledger *ledger, struct range *share)
{
    const struct log_line *split = &ledger->newest;
    const struct state_file *file = &ledger->file;
    struct state_file source;

    if (state_is_at(file, split->path))
        return true;
    (void)ERR_set_mark();
    bool opened =
        state_open(&source, file->algorithm, split->path, file->state.key_id, STATE_CHANGE);
    (void)ERR_pop_to_mark();
    if (!opened)
        return true;

    bool ok = memcmp(source.state.id, split->state_id, STATE_ID_BYTES) != 0 ||
              (anchor_consult(file->algorithm, &source.state.anchor, &source.state.range) &&
               ledger_hand_over(&source, share));
    state_close(&source);
    return ok;
}

struct range ledger_logged_range(const struct ledger *ledger)
{
    const struct log_line *newest = &ledger->newest;

    return is_share_in(newest, &ledger->file.state) ? newest->share : newest->range;
}

static bool catch_up(struct ledger *ledger, enum state_use use)
{
    struct state *state = &ledger->file.state;

    ledger->stored = state->range;
    if (!log_find_range(&ledger->log, state->id, &ledger->newest))
        return false;
    if (ledger->newest.event == LOG_NOTHING)
        return true;

    struct range logged = ledger_logged_range(ledger);
    if (!state->awaiting) {
        anchor_follow(&state->anchor, &state->range, logged);
        return true;
    }
    if (range_size(logged) == 0 || use == STATE_READ_COPY)
        return true;
    if (use != STATE_READ && is_share_in(&ledger->newest, state) && !finish_split(ledger, &logged))
        return false;
    ledger->stored = state->range = logged;
    state->first = logged.next;
    return use == STATE_READ || ledger_fill(&ledger->file, logged);
}

/* Under sudo or another HOME, the user's own log would not know what a restored state has spent. So
 * a state keeps to the log that it names, unless that is gone or the setting chooses the folder. */
static bool find_earlier_log(const struct ledger *ledger, enum state_use use, bool *found)
{
    const struct state_file *file = &ledger->file;
    struct stat status;

    *found = false;
    if (*file->algorithm->provider->settings.text.stateful_logs != '\0' ||
        strcmp(file->state.log, ledger->log.path) == 0)
        return true;
    if (stat(file->state.log, &status) == 0) {
        /* A writer gets this far only if its own log opens, and a reader must foresee that. */
        (void)ERR_set_mark();
        *found = status.st_size > 0 && (use != STATE_READ || log_probe(&ledger->log));
        (void)ERR_pop_to_mark();
        return true;
    }
    /* A state that comes from another machine may name any path. */
    return errno != EACCES || use > STATE_CHANGE ||
           FAIL_STATE(file,
                      "has its log at %s, which this user cannot reach. Move that to a folder "
                      "that its users share, and name it in the setting stateful_logs",
                      file->state.log);
}

bool ledger_open(struct ledger *ledger, const struct algorithm *algorithm, const char *path,
                 const uint8_t *key_id, enum state_use use)
{
    struct state *state = &ledger->file.state;
    bool elsewhere = false;

    if (!log_name(&ledger->log, algorithm, key_id))
        return false;
    while (log_open(&ledger->log, use != STATE_READ)) {
        if (!state_open(&ledger->file, algorithm, path, key_id, use)) {
            log_close(&ledger->log);
            return false;
        }

        bool ok = find_earlier_log(ledger, use, &elsewhere);
        if (ok && !elsewhere) {
            memcpy(state->log, ledger->log.path, sizeof state->log);
            if (catch_up(ledger, use))
                return true;
        }
        log_close(&ledger->log);
        if (elsewhere)
            memcpy(ledger->log.path, state->log, sizeof state->log);
        state_close(&ledger->file);
        if (!elsewhere)
            return false;
    }
    return false;
}

void ledger_close(struct ledger *ledger)
{
    state_close(&ledger->file);
    log_close(&ledger->log);
}

bool ledger_is_guarded(const struct ledger *ledger)
{
    return ledger->newest.event != LOG_NOTHING || ledger->file.state.anchor.handle != 0;
}

static bool was_deleted(const struct ledger *ledger)
{
    return ledger->newest.event == LOG_DELETED || ledger->newest.event == LOG_FREED;
}

/* The TPM knows nothing of a state that is not filled yet, or no longer. */
bool ledger_consult(struct ledger *ledger)
{
    struct state *state = &ledger->file.state;

    return state->awaiting || was_deleted(ledger) ||
           anchor_consult(ledger->file.algorithm, &state->anchor, &state->range);
}

bool ledger_require_index(const struct ledger *ledger)
{
    const struct state_file *file = &ledger->file;

    if (range_size(file->state.range) > 0)
        return true;
    if (was_deleted(ledger))
        return FAIL_STATE(file, "is exhausted: its key was deleted, as its log %s shows",
                          ledger->log.path);
    if (file->state.awaiting && ledger->newest.event == LOG_NOTHING)
        return FAIL_STATE(file, "never got its indexes, since the command that made it was "
                                "interrupted. Only the machine where that ran can finish it");
    if (file->state.awaiting)
        return FAIL_STATE(file, "has no index: the split that made it was interrupted before any "
                                "moved. Delete this key, and split again");
    if (range_size(ledger->stored) > 0)
        return FAIL_STATE(file, "is exhausted: it is an old copy, whose indexes have since been "
                                "spent or split off");
    return FAIL_STATE(file, "is exhausted: it has no index left");
}

void ledger_warn_of_skip(const struct ledger *ledger)
{
    const struct state_file *file = &ledger->file;
    struct range range = file->state.range;

    if (range.next != ledger->stored.next || range.end != ledger->stored.end)
        error_warn("the state %s was behind its %s, after a crash or a restore: going on from "
                   "index %" PRIu64 " with %" PRIu64 " left, in place of %" PRIu64 " with %" PRIu64,
                   file->path, file->state.anchor.handle != 0 ? "TPM" : "log", range.next,
                   range_size(range), ledger->stored.next, range_size(ledger->stored));
}

bool ledger_spend(struct ledger *ledger, const struct message_digest *digest)
{
    struct state_file *file = &ledger->file;
    struct state *state = &file->state;
    struct log_line line = ledger_line(file, LOG_FOUND, "");

    if (ledger->newest.event == LOG_NOTHING && !log_append(&ledger->log, &line))
        return false;
    /* A step of the TPM cannot be taken back if the log's disk then turns out to be full. */
    if ((state->anchor.handle != 0 && !log_probe(&ledger->log)) ||
        !anchor_spend(file->algorithm, &state->anchor, &state->range))
        return false;
    line.event = LOG_SIGNED;
    line.range = state->range;
    line.digest = digest;
    return log_append(&ledger->log, &line) && state_store(file);
}
