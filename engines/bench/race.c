/* One set of any engine, on each back end and path, beside whatever else has it.
 *
 * Our calls from a key's bytes bear their back end's name. Every other path is called PATH on the
 * default back end, and PATH@BACKEND on the rest. */
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "bench.h"
#include "peers/peer.h"

enum { MAX_PEERS = 8, PEER_REPEATS = 32 };

static const material *on;
static entrant stock_liboqs, portable_liboqs, best_liboqs, stock_openssl, peers[MAX_PEERS];

static struct backend {
    const char *name;
    char suffix[24];
    bool usual; /* the default on some common CPU, and so timed on every path */
    entrant evp, threaded, against;
} backends[BACKEND_COUNT + 1];

static void enter_if_able(entrant who, operation task, key_use use, const char *name,
                          const char *suffix)
{
    if (who.set.parameters != NULL)
        enter(job(who, task, use), name, suffix);
}

static bool is_of(const char *folder)
{
    return strcmp(on->set.engine, folder) == 0;
}

static void gather(void)
{
    const material *as_in_liboqs = is_of("slhdsa") ? sphincs_twin(on) : on;
    stock_liboqs = liboqs(as_in_liboqs, NULL);
    if (given.best_liboqs != NULL)
        best_liboqs = liboqs(as_in_liboqs, given.best_liboqs);
    if (given.portable_liboqs != NULL)
        portable_liboqs = liboqs(as_in_liboqs, given.portable_liboqs);
    stock_openssl = openssl(on);
    for (size_t i = 0; engine_backend_at(&on->set, i) != NULL; i++) {
        struct backend *it = &backends[i];
        it->name = engine_backend_at(&on->set, i);
        if (i > 0)
            (void)snprintf(it->suffix, sizeof it->suffix, "@%s", it->name);
        it->usual = i == 0 || strcmp(it->name, "avx2") == 0 || strcmp(it->name, "neon") == 0;
        if (it->usual)
            it->evp = provider(on, NULL, it->name, NULL);
        if (it->usual && given.threads != NULL)
            it->threaded = provider(on, NULL, it->name, given.threads);
        if (it->usual && given.against != NULL)
            it->against = provider(on, given.against, it->name, NULL);
    }
}

static void enter_options(operation task)
{
    entrant checked = ours(on, backends->name), masked = checked;
    checked.options.verify_after_sign = masked.options.masked = true;
    if (task == SIGN)
        enter(job(checked, task, FROM_BYTES), "checked", "");
    if (task == SIGN && on->set.features & ENGINE_MASKING)
        enter(job(masked, task, FROM_BYTES), "masked", "");
}

static void race_paths(operation task)
{
    enter_if_able(stock_liboqs, task, FROM_BYTES, "liboqs", "");
    enter_if_able(portable_liboqs, task, FROM_BYTES, "liboqs-portable", "");
    enter_if_able(best_liboqs, task, FROM_BYTES, "liboqs-best", "");
    enter_if_able(stock_openssl, task, FROM_BYTES, "openssl", "");
    for (const struct backend *it = backends; it->name != NULL; it++) {
        const entrant who = ours(on, it->name);
        const contestant plain = job(who, task, FROM_BYTES);
        enter(plain, it->name, "");
        if (it->usual)
            enter_floor(who, task, FROM_BYTES, operation_names[task], it->suffix);
        if (it->usual && task != KEYGEN && !plain.stateful)
            enter(job(who, task, LOADED), "expanded", it->suffix);
        enter_if_able(it->evp, task, FROM_BYTES, "evp", it->suffix);
        if (task != KEYGEN)
            enter_if_able(it->evp, task, LOADED, "evp-loaded", it->suffix);
        enter_if_able(it->against, task, FROM_BYTES, "against", it->suffix);
        if (it->usual && is_of("cross"))
            enter_cross_paths(who, task, it->suffix);
        if (it->usual && is_of("slhdsa"))
            enter_slhdsa_paths(who, task, it->suffix);
    }
    enter_options(task);
    compete(on->set.name, operation_names[task], given.seconds * (task == KEYGEN ? SHORT_SHARE : 1),
            clock_read);
}

/* A contest of its own, since it has its own clock and keeps other cores busy. */
static void race_threads(operation task)
{
    for (const struct backend *it = backends; it->name != NULL; it++) {
        enter_if_able(it->evp, task, LOADED, "one-thread", it->suffix);
        enter_if_able(it->threaded, task, LOADED, "threads", it->suffix);
    }
    compete_threaded(on->set.name, task);
}

static size_t find_peers(void)
{
    glob_t files;
    size_t count = 0;
    if (chdir(given.peers) != 0 || glob("./*.so", 0, NULL, &files) != 0)
        fail("there are no peers in", given.peers);
    for (size_t i = 0; i < files.gl_pathc && count < MAX_PEERS; i++) {
        void *handle = dlopen(files.gl_pathv[i], RTLD_NOW | RTLD_LOCAL);
        __typeof__(engine_peer) *adopt = handle ? dlsym(handle, "engine_peer") : NULL;
        if (adopt == NULL)
            fail("cannot load a peer", dlerror());
        peers[count] = ours(on, NULL);
        if (adopt(&peers[count].set))
            count++;
    }
    globfree(&files);
    if (count == 0)
        fail("no peer has", on->set.name);
    return count;
}

/* With the same coins and the same number of calls, all make the same attempts. */
static void enter_level(entrant who, operation task, key_use use, const char *name)
{
    who.options.random = counted_coins;
    contestant it = job(who, task, use);
    it.repeats = PEER_REPEATS;
    enter(it, name, "");
}

/* What a handshake asks of each side. */
static void race_peers(size_t count)
{
    static const struct {
        const char *title;
        operation task;
        key_use use;
    } rows[] = {
        {"peers: keygen, then decapsulate", EXCHANGE, FROM_BYTES},
        {"peers: encapsulate from bytes", ENCAPSULATE, FROM_BYTES},
        {"peers: sign with a loaded key", SIGN, LOADED},
        {"peers: verify from bytes", VERIFY, FROM_BYTES},
        {"peers: verify with a loaded key", VERIFY, LOADED},
    };
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        const operation task = rows[row].task;
        if ((on->set.kind == ENGINE_KEM) != (task >= ENCAPSULATE))
            continue;
        for (size_t i = 0; i < count; i++)
            enter_level(peers[i], task, rows[row].use, peers[i].set.engine);
        for (const struct backend *it = backends; it->name != NULL; it++) {
            if (it->usual) {
                entrant who = ours(on, it->name);
                enter_level(who, task, rows[row].use, it->name);
                who.options.random = counted_coins;
                enter_floor(who, task, rows[row].use, rows[row].title, it->suffix);
            }
        }
        compete(on->set.name, rows[row].title, given.seconds, clock_read);
    }
}

static void race(char *const names[])
{
    if (names[0] == NULL || names[1] != NULL)
        fail("name one set", "the mode `sets` lists them");
    const engine_set set = set_named(names[0]);
    describe(&set);
    on = new_material(set, stateful_indexes(&set));
    gather();
    const size_t peer_count = given.peers != NULL ? find_peers() : 0;
    race_paths(KEYGEN);
    const operation first = set.kind == ENGINE_KEM ? ENCAPSULATE : SIGN;
    for (operation task = first; task <= first + 1; task++) {
        race_paths(task);
        if (backends->threaded.set.parameters != NULL)
            race_threads(task);
    }
    if (is_of("stateful"))
        time_each_index(on);
    if (peer_count > 0)
        race_peers(peer_count);
}

/* The engine of each set that is named, or of every current one. */
static void list_sets(char *const names[])
{
    engine_set set;
    for (size_t i = 0; names[0] != NULL ? names[i] != NULL : engine_set_at(&set, i); i++) {
        if (names[0] != NULL)
            set = set_named(names[i]);
        if (names[0] != NULL || set.standing != ENGINE_SUPERSEDED)
            printf("%s %s\n", set.name, set.engine);
    }
}

const struct mode modes[] = {
    {"sets", list_sets}, {"race", race}, {"kernels", race_kernels}, {"schemes", race_schemes}, {0},
};
