#include "schemes/stateful/log.h"

#include "core/provider.h"
#include "schemes/stateful/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define HEADER_START "crosstls log "
#define HEADER HEADER_START "1\n"
#define CUT_SHORT " (cut short)\n"
#define SEE_SETTING                                                                                \
    "The setting stateful_logs in the provider's section of openssl.cnf, or else XDG_STATE_HOME, " \
    "gives logs a place"
#define FAIL_LOG(log, format, ...)                                                                 \
    FAIL((log)->algorithm, PROV_R_INVALID_STATE, "the key's log %s " format, (log)->path,          \
         ##__VA_ARGS__)
#define FAIL_KEEPING(log) FAIL_LOG(log, "cannot be written: %m. " SEE_SETTING)

enum { WINDOW_BYTES = 8192, SIGNED_LINE_BYTES = 256, ACCOUNT_ROOM = 4096 };

static bool is_absolute(const char *path)
{
    return path != NULL && *path == '/';
}

/* The XDG Base Directory Specification has relative paths ignored. Returns what snprintf does. */
static int name_folder(const char *setting, char *folder)
{
    const char *state_home = secure_getenv("XDG_STATE_HOME");
    const char *home = secure_getenv("HOME");
    char texts[ACCOUNT_ROOM];
    struct passwd entry;
    struct passwd *account = NULL;

    if (*setting != '\0')
        return snprintf(folder, STATE_PATH_ROOM, "%s", setting);
    if (is_absolute(state_home))
        return snprintf(folder, STATE_PATH_ROOM, "%s/crosstls", state_home);
    if (!is_absolute(home) && getpwuid_r(geteuid(), &entry, texts, sizeof texts, &account) == 0)
        home = account != NULL ? account->pw_dir : NULL;
    return is_absolute(home) ? snprintf(folder, STATE_PATH_ROOM, "%s/.local/state/crosstls", home)
                             : 0;
}

bool log_name(struct log *log, const struct algorithm *algorithm, const uint8_t *key_id)
{
    char folder[STATE_PATH_ROOM] = "";
    char name[2 * CHECKSUM_BYTES + 1];
    int length = name_folder(algorithm->provider->settings.text.stateful_logs, folder);

    *log = (struct log){.algorithm = algorithm, .lock.descriptor = -1};
    if (length == 0)
        return FAIL(algorithm, PROV_R_INVALID_STATE,
                    "this user has no home for the key's log. " SEE_SETTING);
    if (length >= STATE_PATH_ROOM || !is_absolute(folder) || !text_is_plain(folder))
        return FAIL(algorithm, PROV_R_INVALID_STATE,
                    "the folder of the key's log needs an absolute path of at most %d bytes, "
                    "without control characters. " SEE_SETTING,
                    STATE_PATH_ROOM - 1);
    (void)snprintf(log->path, sizeof log->path, "%s/%s.log", folder,
                   hex_text(name, (struct bytes){key_id, CHECKSUM_BYTES}));
    return true;
}

static bool has_room(const char *path, const struct stat *status)
{
    struct statvfs disk;

    /* Some file systems give no size. The end of a file's last block is its own already. */
    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0 ||
        (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) > 0 ||
        (S_ISREG(status->st_mode) &&
         status->st_blocks * S_BLKSIZE >= status->st_size + SIGNED_LINE_BYTES))
        return true;
    errno = ENOSPC;
    return false;
}

bool log_probe(const struct log *log)
{
    char room[LOG_PATH_ROOM];
    char *nearest = memcpy(room, log->path, sizeof room);
    struct stat status;

    while (stat(nearest, &status) != 0) {
        if (errno != ENOENT || strcmp(nearest, "/") == 0)
            return FAIL_KEEPING(log);
        nearest = dirname(nearest);
    }
    return (eaccess(nearest, W_OK) == 0 && has_room(nearest, &status)) || FAIL_KEEPING(log);
}

/* A folder that a power cut undid would take the log with it. */
static bool make_folders(const char *file)
{
    char path[LOG_PATH_ROOM];

    memcpy(path, file, sizeof path);
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (mkdir(path, S_IRWXU) == 0 ? !file_sync_name(path) : errno != EEXIST)
            return false;
    }
    return true;
}

static bool open_file(struct log *log)
{
    const int flags = O_RDWR | O_APPEND | O_CREAT;

    if (!log->writing)
        return lock_open(&log->lock, log->path, O_RDONLY) || errno == ENOENT || errno == ENOTDIR ||
               FAIL_LOG(log, "cannot be read: %m. " SEE_SETTING);
    return lock_open(&log->lock, log->path, flags) ||
           (errno == ENOENT && make_folders(log->path) &&
            lock_open(&log->lock, log->path, flags)) ||
           FAIL_KEEPING(log);
}

static bool read_at(const struct log *log, void *out, size_t length, off_t offset)
{
    memset(out, 0, length);
    return (lseek(log->lock.descriptor, offset, SEEK_SET) == offset &&
            file_read(log->lock.descriptor, (struct buffer){out, length})) ||
           FAIL_LOG(log, "cannot be read: %m");
}

static bool check_header(struct log *log)
{
    char start[sizeof HEADER] = "";
    struct stat status;

    if (fstat(log->lock.descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL_LOG(log, "is not a regular file");
    if (!read_at(log, start, strlen(HEADER), 0))
        return false;
    /* A crash may have left only the start of the header, which is then written anew. */
    if (status.st_size < (off_t)strlen(HEADER) && strncmp(start, HEADER, strlen(start)) == 0)
        return !log->writing || status.st_size == 0 || ftruncate(log->lock.descriptor, 0) == 0 ||
               FAIL_KEEPING(log);
    log->size = status.st_size;
    if (strcmp(start, HEADER) == 0)
        return true;
    return strstr(start, HEADER_START) == start && strchr(start, '\r') == NULL
               ? FAIL_LOG(log, "has another version than 1, which this provider reads")
               : FAIL_LOG(log, "is damaged or was edited: its first line is wrong");
}

static void close_file(struct log *log)
{
    if (log->lock.descriptor >= 0)
        lock_close(&log->lock);
    log->lock.descriptor = -1;
}

bool log_open(struct log *log, bool writing)
{
    log->writing = writing;
    log->size = 0;
    do { /* Whoever had the lock may have removed the file. */
        close_file(log);
        if (!open_file(log))
            return false;
        if (log->lock.descriptor < 0)
            return true;
        if (!lock_take(&log->lock, writing ? LOCK_EX : LOCK_SH)) {
            (void)FAIL_LOG(log, "cannot be locked: %m");
            close_file(log);
            return false;
        }
    } while (!file_is_at(log->lock.descriptor, log->path));
    if (check_header(log))
        return true;
    close_file(log);
    return false;
}

void log_discard(const struct log *log)
{
    (void)unlink(log->path);
}

void log_close(struct log *log)
{
    if (log->writing && log->size == 0 && file_is_at(log->lock.descriptor, log->path))
        log_discard(log);
    close_file(log);
}

struct query {
    const char *needle; /* every line that matches has this text, which spares parsing the rest */
    bool (*matches)(const struct log_line *line, const void *subject);
    const void *subject;
};

/* Leaves `line` at LOG_NOTHING unless the text is intact and matches. */
static bool consider(const struct log *log, struct bytes text, struct query query,
                     struct log_line *line)
{
    char copy[LOG_LINE_ROOM];
    bool wanted = false;

    if (text.length >= sizeof copy ||
        memmem(text.data, text.length, query.needle, strlen(query.needle)) == NULL)
        return true;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';

    bool ok = !log_line_parse(copy, line) || !query.matches(line, query.subject) ||
              log_line_check(log->algorithm, text, &wanted);
    if (!wanted)
        *line = (struct log_line){0};
    return ok;
}

/* Reads backwards. A line counts if it lies between two line feeds, as all do but the header and
 * one that a crash cut short. Each window ends with the first line feed of the one before. */
static bool find(const struct log *log, struct query query, struct log_line *line)
{
    uint8_t window[WINDOW_BYTES];

    *line = (struct log_line){0};
    for (off_t end = log->size; end > 0;) {
        size_t length = end < WINDOW_BYTES ? (size_t)end : WINDOW_BYTES;
        off_t start = end - (off_t)length;

        if (!read_at(log, window, length, start))
            return false;

        const uint8_t *feed = memrchr(window, '\n', length);
        for (const uint8_t *before = NULL;
             feed != NULL && (before = memrchr(window, '\n', (size_t)(feed - window))) != NULL;
             feed = before) {
            if (!consider(log, (struct bytes){before + 1, (size_t)(feed - before - 1)}, query,
                          line))
                return false;
            if (line->event != LOG_NOTHING)
                return true;
        }

        bool goes_on = start > 0 && feed != NULL && feed + 1 < window + length;
        end = goes_on ? start + (feed + 1 - window) : start;
    }
    return true;
}

static bool is_about(const struct log_line *line, const void *state_id)
{
    return memcmp(line->state_id, state_id, STATE_ID_BYTES) == 0;
}

static bool gives_range(const struct log_line *line, const void *state_id)
{
    return is_about(line, state_id) ||
           (line->event == LOG_SPLIT && memcmp(line->share_id, state_id, STATE_ID_BYTES) == 0);
}

static bool has_path(const struct log_line *line, const void *path)
{
    return strcmp(line->path, path) == 0;
}

bool log_find_range(const struct log *log, const uint8_t *state_id, struct log_line *line)
{
    char id[2 * STATE_ID_BYTES + 1];

    (void)hex_text(id, (struct bytes){state_id, STATE_ID_BYTES});
    return find(log, (struct query){id, gives_range, state_id}, line);
}

bool log_find_place(const struct log *log, const uint8_t *state_id, struct log_line *line)
{
    return find(log, (struct query){"\tstate=", is_about, state_id}, line);
}

bool log_find_path(const struct log *log, const char *path, struct log_line *line)
{
    return find(log, (struct query){path, has_path, path}, line);
}

/* What a crash cut short is ended so that its check fails, even if only its line feed is missing:
 * others have read the log without it. */
bool log_append(struct log *log, const struct log_line *line)
{
    const int descriptor = log->lock.descriptor;
    char text[sizeof HEADER + sizeof CUT_SHORT + LOG_LINE_ROOM];
    char last = '\n';

    if (log->size > 0 && !read_at(log, &last, 1, log->size - 1))
        return false;
    (void)OPENSSL_strlcpy(text, last != '\n' ? CUT_SHORT : "", sizeof text);
    (void)OPENSSL_strlcat(text, log->size == 0 ? HEADER : "", sizeof text);
    if (!log_line_format(log->algorithm, line, text + strlen(text)))
        return false;
    if ((log->size == 0 && !file_sync_name(log->path)) ||
        !file_write(descriptor, text_bytes(text), log->size) || fdatasync(descriptor) != 0) {
        (void)FAIL_KEEPING(log);
        /* The event did not happen. Should this fail too, the line only costs its indexes. */
        if (ftruncate(descriptor, log->size) == 0)
            (void)fdatasync(descriptor);
        return false;
    }
    log->size += (off_t)strlen(text);
    return file_is_at(descriptor, log->path) ||
           FAIL_LOG(log, "was replaced or deleted while it was in use");
}
