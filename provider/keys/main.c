/* cross-keys: the command line. */
#include "keys/commands.h"
#include "keys/library.h"
#include "keys/passphrase.h"
#include "keys/worker.h"

#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define BIT(option) (1U << (option))
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { FIRST_CODE = 256 }; /* for getopt_long, above every letter */

static const struct {
    const char *name;
    const char *value;
    const char *help;
} options[OPTION_COUNT] = {
    [ALGORITHM] = {"algorithm", "NAME",
                   "HSS (the default), XMSS, XMSSMT, or a scheme without a state, such as\n"
                   "      SLH-DSA-SHA2-128s or MLDSA65-ECDSA-P256-SHA512."},
    [PARAMETERS] = {"parameters", "SET",
                    "Such as H10/W4,H10/W4 for HSS, SHA2_10_256 for XMSS, or SHA2_20/2_256 for\n"
                    "      XMSSMT, which are the defaults."},
    [SIGNATURES] = {"signatures", "N|all", "How many move to NEW."},
    [STATE] = {"state", "FILE", "The state, if it is not the key's name + .state."},
    [TPM] = {"tpm", "TPM",
             "The TPM 2.0 that anchors the state: device:/PATH or swtpm:path=/SOCKET."},
    [OUT] = {"out", "SIGNATURE", "The file to write, or - for the standard output."},
    [MOVED] = {"moved", NULL, "This is the key itself, and no copy of it or its state is in use."},
    [KEEP_STATE] = {"keep-state", NULL, "Delete only this copy of the key file."},
    [YES] = {"yes", NULL, "Do not ask."},
    [JSON] = {"json", NULL, "Print JSON in place of a table."},
    [EXPANDED] = {"expanded", NULL, "Add the expanded matrix of a CROSS key, as NAME_expanded."},
    [NAME] = {"name", "NAME", "The array's name, in place of public_key."},
    [PASS] = {"pass", "SOURCE", "The key's passphrase: ask, env:VARIABLE, file:PATH or pass:TEXT."},
    [HELP] = {"help", NULL, "Show this text."},
};

static const struct entry {
    const char *name;
    command *run;
    enum wanted key;
    const char *arguments;
    int least, most;
    unsigned required, optional;
    const char *summary;
    const char *more;
} entries[] = {
    {"generate", command_generate, WANT_NO_KEY, "KEY", 1, 1, 0,
     BIT(ALGORITHM) | BIT(PARAMETERS) | BIT(STATE) | BIT(TPM), "Make a key and its state.",
     "With --pass, the key is encrypted. No file is overwritten."},
    {"list", command_list, WANT_NO_KEY, "[KEY|FOLDER]...", 0, INT_MAX, 0, BIT(JSON),
     "Show stateful keys, and how many signatures each has left.",
     "Folders are searched with all below them; the default is the current one. The exit\n"
     "status is 1 if a key cannot be read, if it has signatures left and cannot sign, or if\n"
     "two states hold the same index."},
    {"remaining", command_remaining, WANT_STATEFUL, "KEY", 1, 1, 0, 0,
     "Print how many signatures a key has left.", NULL},
    {"public", command_public, WANT_PUBLIC, "KEY", 1, 1, 0, 0, "Print the public key, as PEM.",
     NULL},
    {"array", command_array, WANT_PUBLIC, "KEY", 1, 1, 0, BIT(EXPANDED) | BIT(NAME),
     "Print the public key as a C array, for a firmware.",
     "KEY is a public key, a certificate or a private key. No secret is printed."},
    {"sign", command_sign, WANT_PRIVATE, "KEY FILE", 2, 2, BIT(OUT), 0, "Sign a file of any size.",
     "The signature is detached, and is what `openssl pkeyutl` makes and checks. FILE may be -\n"
     "for the standard input, unless the scheme reads it twice, as SLH-DSA does."},
    {"verify", command_verify, WANT_PUBLIC, "KEY FILE SIGNATURE", 3, 3, 0, 0,
     "Check a file's signature.",
     "KEY is a public key, a certificate or a private key. A certificate only supplies its key:\n"
     "check its chain with `openssl verify`. The exit status is 1 if the signature is wrong."},
    {"log", command_log, WANT_STATEFUL, "KEY", 1, 1, 0, 0,
     "Print what each index of a key has signed.",
     "The log has all that this user did on this machine with the key and its shares."},
    {"split", command_split, WANT_STATEFUL, "KEY NEW", 2, 2, BIT(SIGNATURES),
     BIT(STATE) | BIT(TPM) | BIT(MOVED),
     "Move some of a key's signatures to a second signer or a backup.",
     "NEW has the same public key and encryption as KEY, and a state of its own, which --state\n"
     "and --tpm are for."},
    {"relocate", command_relocate, WANT_STATEFUL, "KEY [STATE]", 1, 2, 0, BIT(MOVED),
     "Tell a key where its state was moved to.",
     "STATE is by default KEY.state, or else the file of the old name beside KEY."},
    {"repair", command_repair, WANT_STATEFUL, "KEY", 1, 1, 0, BIT(STATE) | BIT(MOVED),
     "Restore a damaged state from its intact record.", "Give --state if it was moved as well."},
    {"recover", command_recover, WANT_STATEFUL, "KEY OLD_STATE", 2, 2, 0, BIT(TPM) | BIT(MOVED),
     "Make a lost state again, from an old copy.",
     "The key's TPM or its log says which indexes were spent since. Without either, it refuses."},
    {"readdress", command_readdress, WANT_STATEFUL, "KEY", 1, 1, BIT(TPM), BIT(MOVED),
     "Tell a key the new address of its TPM.",
     "For another TPM, use `split --signatures all --tpm`."},
    {"delete", command_delete, WANT_STATEFUL, "KEY", 1, 1, 0,
     BIT(KEEP_STATE) | BIT(YES) | BIT(MOVED),
     "Delete a key with its state, its cache, and its counter in a TPM.",
     "No copy of the key file can sign afterwards. Keys that were split from it still can."},
};

static bool takes(const struct entry *entry, int option)
{
    return (entry->required | entry->optional | BIT(PASS) | BIT(HELP)) & BIT(option);
}

static void print_overview(FILE *out)
{
    (void)fputs(
        "Usage: cross-keys COMMAND [OPTION]... [ARGUMENT]...\n\n"
        "Signs files, and manages signing keys. Each signature of an HSS, XMSS or XMSSMT key\n"
        "spends an index, which its state file records. To back one up, split it.\n\n"
        "Commands:\n",
        out);
    for (size_t index = 0; index < COUNT(entries); index++)
        (void)fprintf(out, "  %-10s %s\n", entries[index].name, entries[index].summary);
    (void)fputs("\nExamples:\n"
                "  cross-keys generate root.key --parameters H10/W4,H5/W8 --pass ask\n"
                "  cross-keys split root.key backup.key --signatures 1000\n"
                "  cross-keys sign root.key firmware.bin --out firmware.sig\n"
                "  cross-keys verify root.pem firmware.bin firmware.sig\n"
                "  cross-keys sign --help\n",
                out);
}

static void print_usage(FILE *out, const struct entry *entry)
{
    (void)fprintf(out, "Usage: cross-keys %s %s", entry->name, entry->arguments);
    for (int option = 0; option < OPTION_COUNT; option++)
        if ((entry->required & BIT(option)) && options[option].value != NULL)
            (void)fprintf(out, " --%s %s", options[option].name, options[option].value);
    (void)fputs(" [OPTION]...\n", out);
}

static void print_help(const struct entry *entry)
{
    print_usage(stdout, entry);
    (void)printf("\n%s\n", entry->summary);
    if (entry->more != NULL)
        (void)puts(entry->more);
    (void)puts("\nOptions:");
    for (int option = 0; option < OPTION_COUNT; option++)
        if (takes(entry, option))
            (void)printf("  --%s%s%s\n      %s\n", options[option].name,
                         options[option].value ? " " : "",
                         options[option].value ? options[option].value : "", options[option].help);
}

/* Names only the option, since its value may be a passphrase. */
static bool refuse_option(const struct entry *entry, const char *typed)
{
    if (optopt >= FIRST_CODE)
        return FAIL("--%s %s", options[optopt - FIRST_CODE].name,
                    options[optopt - FIRST_CODE].value ? "needs a value" : "takes no value");
    if (optopt != 0)
        return FAIL("%s has no option -%c; options start with two hyphens", entry->name, optopt);
    return FAIL("%s has no option %.*s", entry->name, (int)strcspn(typed, "="), typed);
}

static bool read_options(const struct entry *entry, int count, char **words, struct request *out)
{
    struct option known[OPTION_COUNT + 1] = {0};
    struct option *next = known;

    for (int option = 0; option < OPTION_COUNT; option++)
        if (takes(entry, option))
            *next++ = (struct option){options[option].name,
                                      options[option].value ? required_argument : no_argument, NULL,
                                      FIRST_CODE + option};
    opterr = 0;
    for (int code; (code = getopt_long(count, words, "h", known, NULL)) != -1;) {
        int option = code == 'h' ? HELP : code - FIRST_CODE;

        if (option < 0)
            return refuse_option(entry, words[optind - 1]);
        out->options[option] = options[option].value ? optarg : "yes";
        if (option == PASS && !passphrase_set_source(optarg))
            return false;
    }
    out->arguments = words + optind;
    return true;
}

static bool is_complete(const struct entry *entry, const struct request *request, int arguments)
{
    if (arguments < entry->least || arguments > entry->most)
        return FAIL("%s takes %s", entry->name, entry->arguments);
    for (int option = 0; option < OPTION_COUNT; option++) {
        const char *value = request->options[option];

        if (value != NULL ? *value == '\0' : entry->required & BIT(option))
            return FAIL("%s needs --%s %s", entry->name, options[option].name,
                        options[option].value);
    }
    for (int index = 0; index < arguments; index++)
        if (*request->arguments[index] == '\0')
            return FAIL("a file's name is empty");
    return true;
}

static enum outcome run(const struct entry *entry, int count, char **words)
{
    struct key_file file = {0};
    struct request request = {.key = entry->key != WANT_NO_KEY ? &file : NULL};

    if (!read_options(entry, count, words, &request) ||
        (request.options[HELP] == NULL && !is_complete(entry, &request, count - optind))) {
        print_usage(stderr, entry);
        return FAILED;
    }
    if (request.options[HELP] != NULL) {
        print_help(entry);
        return DONE;
    }

    bool ready = library_open() &&
                 (request.key == NULL || key_file_open(&file, request.arguments[0], entry->key));
    enum outcome outcome = ready ? entry->run(&request) : FAILED;
    key_file_close(&file);
    library_close();
    return outcome;
}

static enum outcome dispatch(int count, char **words)
{
    if (count == 0) {
        print_overview(stderr);
        return FAILED;
    }
    if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
        print_overview(stdout);
        return DONE;
    }
    if (strcmp(*words, "--version") == 0) {
        (void)puts("cross-keys " VERSION);
        return DONE;
    }
    for (size_t index = 0; index < COUNT(entries); index++)
        if (strcmp(*words, entries[index].name) == 0)
            return run(&entries[index], count, words);
    say("there is no command \"%s\"; see `cross-keys --help`", *words);
    return FAILED;
}

int main(int count, char **words)
{
    /* In the place of a closed stdout or stderr, a key file would receive our messages. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return FAILED;
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    (void)setvbuf(stderr, NULL, _IOLBF, 0);
    (void)signal(SIGXFSZ, SIG_IGN); /* Past `ulimit -f`, a write then fails as on a full disk. */

    enum outcome outcome = dispatch(count - 1, words + 1);
    passphrase_forget();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say("cannot write the output: %m");
        outcome = FAILED;
    }
    return worker_status_or((int)outcome);
}
