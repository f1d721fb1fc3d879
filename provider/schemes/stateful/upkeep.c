/* The actions on an existing state. Each can be run again after a crash. */
#include "schemes/stateful/actions.h"

#include "schemes/stateful/ledger.h"
#include "schemes/stateful/owner.h"
#include "schemes/stateful/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool note(struct ledger *ledger, enum log_event event, const char *owner)
{
    const struct log_line line = ledger_line(&ledger->file, event, owner);

    return log_append(&ledger->log, &line);
}

static bool is_missing(const char *path)
{
    struct stat status;

    return lstat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

/* The state may still be where it was made, where its key looks, or where the log last saw it. */
static bool check_move(const struct ledger *ledger, const char *former, const char *logged,
                       bool told)
{
    const struct state_file *file = &ledger->file;
    const char *const places[] = {file->state.home, former, logged};
    bool guarded = ledger_is_guarded(ledger);

    for (size_t place = 0; place < sizeof places / sizeof *places; place++)
        if (!(told && guarded) && state_has_copy_at(file, places[place]))
            return FAIL_STATE(file,
                              "may be a copy, which would repeat indexes: %s is not gone. For a "
                              "second signer, see `cross-keys split`",
                              places[place]);
    return guarded || told || state_is_at(file, file->state.home) ||
           FAIL_STATE(file,
                      "has no log on this machine and no TPM, so nothing shows whether it was "
                      "moved from %s or is a copy, which would repeat indexes. If no copy of it "
                      "has signed or ever will, " SAY_SO,
                      file->state.home);
}

static bool relocate_locked(struct ledger *ledger, const struct key *key, const char *former,
                            const struct request *request)
{
    struct state_file *file = &ledger->file;
    struct log_line place;

    if (!log_find_place(&ledger->log, file->state.id, &place) ||
        !check_move(ledger, former, place.path, request->told) || !request_write_key(request, key))
        return false;
    /* A state that has stayed where it was keeps its key file. */
    if (request->told || !state_is_at(file, file->state.home))
        path_of_key_file(request->key_file, place.key_file);
    ledger_warn_of_skip(ledger);
    state_make_home(file);
    return note(ledger, LOG_RELOCATED, place.key_file) && state_store(file) &&
           request_publish_key(request, key);
}

bool action_relocate(struct key *key, struct secret *secret, const struct request *request)
{
    char former[STATE_PATH_ROOM];
    struct ledger ledger;

    memcpy(former, secret->state_path, sizeof former);
    if (!path_of_state(key->algorithm, request->state, secret->state_path) ||
        !secret_write(secret, key) ||
        !ledger_open(&ledger, key->algorithm, secret->state_path, secret->id, STATE_ADOPT))
        return false;

    bool ok = relocate_locked(&ledger, key, former, request);
    ledger_close(&ledger);
    return ok;
}

/* A line would make a state that was moved here count as known, and `relocate` would not ask. */
static bool repair_locked(struct ledger *ledger, const struct request *request)
{
    struct state_file *file = &ledger->file;
    char owner[STATE_PATH_ROOM];

    if (state_is_at(file, file->state.home) &&
        !(owner_check(&ledger->log, file, request, owner) && note(ledger, LOG_REPAIRED, owner)))
        return false;
    ledger_warn_of_skip(ledger);
    return state_repair(file);
}

bool action_repair(struct key *key, struct secret *secret, const struct request *request)
{
    struct ledger ledger;

    if (!secret_write(secret, key) ||
        (request->state != NULL &&
         !path_of_state(key->algorithm, request->state, secret->state_path)) ||
        !ledger_open(&ledger, key->algorithm, secret->state_path, secret->id, STATE_REPAIR))
        return false;

    bool ok = repair_locked(&ledger, request);
    ledger_close(&ledger);
    return ok;
}

static bool check_copy(const struct ledger *ledger, const char *path, const struct log_line *place,
                       bool told)
{
    const struct state_file *copy = &ledger->file;

    if (!ledger_is_guarded(ledger))
        return FAIL_STATE(copy, "has no TPM, and no log on this machine, so nothing shows which "
                                "indexes were spent after this copy was made");
    if (!is_missing(path) && !state_is_at(copy, path))
        return FAIL(copy->algorithm, PROV_R_INVALID_STATE,
                    "the state %s exists, and a state is never overwritten. If it is damaged "
                    "beyond repair, move it away first",
                    path);
    return told || strcmp(copy->state.home, path) == 0 || strcmp(place->path, path) == 0 ||
           FAIL_STATE(copy,
                      "is a copy of %s, which may be another share's. If it is this key's, " SAY_SO,
                      copy->state.home);
}

/* The copy takes the key's path in memory alone, unless the user has put it there already. */
static bool recover_locked(struct ledger *ledger, const char *path, const struct request *request)
{
    struct state_file *copy = &ledger->file;
    struct anchor *anchor = &copy->state.anchor;
    char owner[STATE_PATH_ROOM];
    struct log_line place;

    if (!log_find_place(&ledger->log, copy->state.id, &place) ||
        !check_copy(ledger, path, &place, request->told))
        return false;
    if (anchor->handle != 0 && anchor->handle == place.handle)
        memcpy(anchor->address, place.tpm, sizeof anchor->address);
    copy->path = path;
    if (!owner_check(&ledger->log, copy, request, owner) ||
        (request->tpm != NULL && !anchor_readdress(copy->algorithm, anchor, request->tpm)) ||
        !ledger_consult(ledger) || !ledger_require_index(ledger))
        return false;
    ledger_warn_of_skip(ledger);
    state_make_home(copy);
    if (state_is_at(copy, path))
        return note(ledger, LOG_RECOVERED, owner) && state_repair(copy);

    struct state_file file = {.algorithm = copy->algorithm, .path = path, .state = copy->state};
    bool ok = state_create(&file);
    if (ok) {
        const struct log_line line = ledger_line(&file, LOG_RECOVERED, owner);

        ok = log_append(&ledger->log, &line);
        if (!ok)
            (void)unlink(path);
        state_close(&file);
    }
    OPENSSL_cleanse(&file.state, sizeof file.state);
    return ok;
}

bool action_recover(struct key *key, struct secret *secret, const struct request *request)
{
    char copy[STATE_PATH_ROOM];
    struct ledger ledger;

    if (!secret_write(secret, key) || !path_of_state(key->algorithm, request->state, copy) ||
        !ledger_open(&ledger, key->algorithm, copy, secret->id,
                     strcmp(copy, secret->state_path) == 0 ? STATE_RECOVER : STATE_READ_COPY))
        return false;

    bool ok = recover_locked(&ledger, secret->state_path, request);
    ledger_close(&ledger);
    return ok;
}

bool action_readdress(struct key *key, struct secret *secret, const struct request *request)
{
    char owner[STATE_PATH_ROOM];
    struct ledger ledger;

    if (!secret_write(secret, key) ||
        !ledger_open(&ledger, key->algorithm, secret->state_path, secret->id, STATE_CHANGE))
        return false;

    bool ok = owner_check(&ledger.log, &ledger.file, request, owner) &&
              anchor_readdress(key->algorithm, &ledger.file.state.anchor, request->tpm) &&
              ledger_consult(&ledger) && note(&ledger, LOG_READDRESSED, owner) &&
              state_store(&ledger.file);
    ledger_close(&ledger);
    return ok;
}

/* The first line still names the NV indexes, so that a second try can free them. */
static bool end_state(struct ledger *ledger, const char *owner)
{
    struct state *state = &ledger->file.state;

    state->range.end = state->range.next;
    state->awaiting = false;
    if (!note(ledger, LOG_DELETED, owner))
        return false;
    return state->anchor.handle == 0 || !anchor_release(ledger->file.algorithm, &state->anchor) ||
           note(ledger, LOG_FREED, owner);
}

/* The log knows which state was there, and its NV indexes. One without any is left as it is: the
 * file may only have been moved, and if it turns up again, the log still guards it. */
static bool retire_lost_locked(struct ledger *ledger, const struct request *request)
{
    struct state *state = &ledger->file.state;
    char owner[STATE_PATH_ROOM];
    struct log_line place;

    if (!log_find_path(&ledger->log, ledger->file.path, &place))
        return false;
    memcpy(state->id, place.state_id, sizeof state->id);
    if (!log_find_place(&ledger->log, state->id, &place) ||
        !log_find_range(&ledger->log, state->id, &ledger->newest))
        return false;
    if (place.event != LOG_NOTHING && strcmp(place.path, ledger->file.path) != 0)
        return true; /* it lives on elsewhere, under another key file */
    state->range = ledger_logged_range(ledger);
    state->anchor.handle = place.handle;
    memcpy(state->anchor.address, place.tpm, sizeof place.tpm);
    return owner_check(&ledger->log, &ledger->file, request, owner) &&
           (place.handle == 0 || end_state(ledger, owner));
}

static bool retire_lost(const struct algorithm *algorithm, const struct secret *secret,
                        const struct request *request)
{
    struct ledger ledger = {
        .file = {.algorithm = algorithm, .path = secret->state_path, .lock.descriptor = -1}};

    if (!log_name(&ledger.log, algorithm, secret->id) || !log_open(&ledger.log, true))
        return false;

    bool ok = retire_lost_locked(&ledger, request);
    log_close(&ledger.log);
    return ok;
}

bool action_retire(struct key *key, struct secret *secret, const struct request *request)
{
    char owner[STATE_PATH_ROOM];
    struct ledger ledger;

    if (!secret_write(secret, key))
        return false;
    if (is_missing(secret->state_path))
        return retire_lost(key->algorithm, secret, request);
    if (!ledger_open(&ledger, key->algorithm, secret->state_path, secret->id, STATE_REPAIR))
        return false;

    bool ok = owner_check(&ledger.log, &ledger.file, request, owner) &&
              owner_check_unreplaced(&ledger.log, &ledger.file, request) &&
              end_state(&ledger, owner);
    ledger.file.state.anchor = (struct anchor){0};
    ok = ok && state_repair(&ledger.file);
    ledger_close(&ledger);
    return ok;
}
