/* The file holds its record twice, in separate disk blocks. One is on the disk before the other is
 * touched, so a power cut tears at most one. Both are on the disk before a change counts, so either
 * one alone is never older than any signature that has been released. */
#include "schemes/stateful/state_file.h"

#include "schemes/stateful/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEE_RELOCATE "see `cross-keys relocate`"
#define SEE_RECOVER "With an old copy of it, see `cross-keys recover`"

enum { VERSION = 1, RECORDS = 2, RECORD_BYTES = 4096, CHECKED = RECORD_BYTES - CHECKSUM_BYTES };

static const uint8_t magic[16] = "crosstls state\n";

static bool encode(const struct state_file *file, uint8_t *record)
{
    const struct state *state = &file->state;
    struct field_writer out = {record, CHECKED, false};

    memset(record, 0, RECORD_BYTES);
    put_bytes(&out, (struct bytes){magic, sizeof magic});
    put_number(&out, VERSION, 4);
    put_bytes(&out, (struct bytes){state->key_id, sizeof state->key_id});
    put_bytes(&out, (struct bytes){state->id, sizeof state->id});
    put_number(&out, state->range.next, 8);
    put_number(&out, state->range.end, 8);
    put_number(&out, state->anchor.count, 8);
    put_number(&out, state->anchor.handle, 4);
    put_bytes(&out, (struct bytes){state->anchor.password, sizeof state->anchor.password});
    put_sized(&out, text_bytes(state->anchor.address));
    put_sized(&out, text_bytes(state->home));
    put_number(&out, state->first, 8);
    put_number(&out, state->awaiting, 1);
    put_sized(&out, text_bytes(state->log));
    return checksum(file->algorithm, (struct bytes){record, CHECKED}, record + CHECKED);
}

/* Damage is no failure here: it clears `*intact`. */
static bool decode(const struct state_file *file, const uint8_t *record, struct state *state,
                   bool *intact)
{
    struct field_reader in = {{record + sizeof magic, CHECKED - sizeof magic}, false};
    uint8_t expected[CHECKSUM_BYTES];

    if (!checksum(file->algorithm, (struct bytes){record, CHECKED}, expected))
        return false;
    *intact = memcmp(record, magic, sizeof magic) == 0 &&
              memcmp(record + CHECKED, expected, sizeof expected) == 0;

    unsigned version = (unsigned)get_number(&in, 4);
    if (*intact && version != VERSION)
        return FAIL_STATE(file, "has version %u, and this provider reads version %d", version,
                          VERSION);
    get_into(&in, state->key_id, sizeof state->key_id);
    get_into(&in, state->id, sizeof state->id);
    state->range.next = get_number(&in, 8);
    state->range.end = get_number(&in, 8);
    state->anchor.count = get_number(&in, 8);
    state->anchor.handle = (uint32_t)get_number(&in, 4);
    get_into(&in, state->anchor.password, sizeof state->anchor.password);
    get_text(&in, state->anchor.address, sizeof state->anchor.address);
    get_text(&in, state->home, sizeof state->home);
    state->first = get_number(&in, 8);
    state->awaiting = get_number(&in, 1) != 0;
    get_text(&in, state->log, sizeof state->log);
    *intact &= !in.overrun && state->range.next <= state->range.end;
    return true;
}

/* Records differ after a crash between their writes. The later has the narrower range, except in a
 * state that was being filled, which the log then fills again. */
static bool is_narrower(struct range one, struct range other)
{
    return range_size(one) < range_size(other);
}

static bool choose(struct state_file *file, const struct state *states, const bool *intact,
                   bool right_size, enum state_use use)
{
    if (!intact[0] && !intact[1])
        return FAIL_STATE(file, "is damaged beyond repair, or is no state. " SEE_RECOVER);
    if (intact[0] && intact[1] && memcmp(states[0].id, states[1].id, STATE_ID_BYTES) != 0)
        return FAIL_STATE(file, "is damaged: its records come from two states");
    if (!(intact[0] && intact[1] && right_size) && use != STATE_REPAIR && use < STATE_RECOVER)
        return FAIL_STATE(file, "is damaged; `cross-keys repair` can restore it from its "
                                "intact record");

    size_t chosen = !intact[0] || (intact[1] && is_narrower(states[1].range, states[0].range));
    file->state = states[chosen];
    file->first_written = !chosen; /* so that a torn write spares the record that counts */
    return true;
}

static bool load(struct state_file *file, enum state_use use)
{
    uint8_t records[RECORDS][RECORD_BYTES] = {0};
    struct state states[RECORDS] = {0};
    bool intact[RECORDS];
    struct stat status;

    if (fstat(file->lock.descriptor, &status) != 0)
        return FAIL_STATE(file, "cannot be read: %m");
    if (!S_ISREG(status.st_mode))
        return FAIL_STATE(file, "is not a regular file");

    bool ok =
        (file_read(file->lock.descriptor, (struct buffer){(uint8_t *)records, sizeof records}) ||
         FAIL_STATE(file, "cannot be read: %m")) &&
        decode(file, records[0], &states[0], &intact[0]) &&
        decode(file, records[1], &states[1], &intact[1]) &&
        choose(file, states, intact, status.st_size == sizeof records, use);
    OPENSSL_cleanse(records, sizeof records);
    OPENSSL_cleanse(states, sizeof states);
    return ok;
}

static bool lock(const struct state_file *file, int mode)
{
    return lock_take(&file->lock, mode) || FAIL_STATE(file, "cannot be locked: %m");
}

uint64_t state_inode(const struct state_file *file)
{
    struct stat status;

    return fstat(file->lock.descriptor, &status) == 0 ? status.st_ino : 0;
}

bool state_is_at(const struct state_file *file, const char *path)
{
    return file_is_at(file->lock.descriptor, path);
}

/* Whether the old place is empty, or plainly holds another state, such as a successor's. */
static bool has_left(const struct state_file *file, const char *home)
{
    uint8_t record[RECORD_BYTES] = {0};
    struct state other = {0};
    bool intact = false;
    int descriptor = file_open(home, O_RDONLY);

    if (descriptor < 0)
        return errno == ENOENT || errno == ENOTDIR;

    bool left = file_read(descriptor, (struct buffer){record, sizeof record}) &&
                decode(file, record, &other, &intact) && intact &&
                memcmp(other.id, file->state.id, STATE_ID_BYTES) != 0;
    (void)close(descriptor);
    OPENSSL_cleanse(record, sizeof record);
    OPENSSL_cleanse(&other, sizeof other);
    return left;
}

bool state_has_copy_at(const struct state_file *file, const char *path)
{
    return *path != '\0' && !state_is_at(file, path) && !has_left(file, path);
}

static bool check_home(const struct state_file *file, enum state_use use)
{
    const char *home = file->state.home;

    if (use >= STATE_ADOPT || state_is_at(file, home))
        return true;
    if (!has_left(file, home))
        return FAIL_STATE(file,
                          "may be a copy, which would repeat indexes: it was made as %s, and "
                          "that is not gone. For a second signer, see `cross-keys split`",
                          home);
    return use == STATE_REPAIR || FAIL_STATE(file, "was moved from %s; " SEE_RELOCATE, home);
}

void state_make_home(struct state_file *file)
{
    (void)OPENSSL_strlcpy(file->state.home, file->path, sizeof file->state.home);
}

static bool check_key(const struct state_file *file, const uint8_t *key_id)
{
    return memcmp(key_id, file->state.key_id, CHECKSUM_BYTES) == 0 ||
           FAIL_STATE(file, "belongs to another key");
}

bool state_open(struct state_file *file, const struct algorithm *algorithm, const char *path,
                const uint8_t *key_id, enum state_use use)
{
    *file = (struct state_file){.algorithm = algorithm, .path = path};

    bool reads = use == STATE_READ || use == STATE_READ_COPY;
    if (!lock_open(&file->lock, path, reads ? O_RDONLY : O_RDWR))
        return errno == ENOENT
                   ? FAIL_STATE(file, "is missing. If it was moved, " SEE_RELOCATE ". " SEE_RECOVER)
                   : FAIL_STATE(file, "cannot be opened: %m");
    if (lock(file, reads ? LOCK_SH : LOCK_EX) && load(file, use) && check_key(file, key_id) &&
        check_home(file, use))
        return true;
    state_close(file);
    return false;
}

bool state_create(struct state_file *file)
{
    state_make_home(file);
    if (!lock_open(&file->lock, file->path, O_RDWR | O_CREAT | O_EXCL))
        return FAIL_STATE(file, "cannot be created: %m");
    if (lock(file, LOCK_EX) && state_store(file) &&
        (file_sync_name(file->path) || FAIL_STATE(file, "cannot be created: %m")))
        return true;
    (void)unlink(file->path);
    lock_close(&file->lock);
    return false;
}

/* A failed sync is never tried again: the kernel may have dropped the data, and would then report
 * success. The next change writes both records anew. */
static bool write_record(const struct state_file *file, const uint8_t *record, size_t place)
{
    return (file_write(file->lock.descriptor, (struct bytes){record, RECORD_BYTES},
                       (off_t)(place * RECORD_BYTES)) &&
            fdatasync(file->lock.descriptor) == 0) ||
           FAIL_STATE(file, "cannot be written: %m");
}

bool state_store(const struct state_file *file)
{
    uint8_t record[RECORD_BYTES];
    bool ok = encode(file, record) && write_record(file, record, file->first_written) &&
              write_record(file, record, !file->first_written) &&
              (state_is_at(file, file->path) ||
               FAIL_STATE(file, "was replaced or deleted while it was in use"));

    OPENSSL_cleanse(record, sizeof record);
    return ok;
}

bool state_repair(const struct state_file *file)
{
    return (ftruncate(file->lock.descriptor, (off_t)RECORDS * RECORD_BYTES) == 0 ||
            FAIL_STATE(file, "cannot be written: %m")) &&
           state_store(file);
}

void state_close(struct state_file *file)
{
    lock_close(&file->lock);
    OPENSSL_cleanse(&file->state, sizeof file->state);
}
