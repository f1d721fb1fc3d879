#include "schemes/stateful/status.h"

#include "schemes/stateful/ledger.h"
#include "schemes/stateful/manage.h"

#include <inttypes.h>
#include <openssl/params.h>
#include <string.h>
#include <unistd.h>

enum { PROBLEM_ROOM = 1024 };

/* An empty text does not apply. */
struct status {
    char log[LOG_PATH_ROOM];
    char tpm[TPM_ADDRESS_ROOM];
    char problem[PROBLEM_ROOM];
    bool has_range;
    struct range range;
    uint64_t first;
};

/* Makes every check that signing does, short of writing. */
static bool can_sign(const struct algorithm *algorithm, const struct secret *secret,
                     struct status *status)
{
    struct ledger ledger;
    bool opened = ledger_open(&ledger, algorithm, secret->state_path, secret->id, STATE_READ);

    memcpy(status->log, ledger.log.path, sizeof status->log);
    if (!opened)
        return false;
    memcpy(status->tpm, ledger.file.state.anchor.address, sizeof status->tpm);
    status->has_range = ledger_consult(&ledger);
    status->range = ledger.file.state.range;
    status->first = ledger.file.state.first;

    bool able = status->has_range && ledger_require_index(&ledger) &&
                (eaccess(ledger.file.path, W_OK) == 0 ||
                 FAIL_STATE(&ledger.file, "cannot be written: %m")) &&
                log_probe(&ledger.log);
    ledger_close(&ledger);
    return able;
}

static void read_status(const struct algorithm *algorithm, const struct secret *secret,
                        struct status *status)
{
    const char *text = "";

    *status = (struct status){0};
    (void)ERR_set_mark();
    if (!can_sign(algorithm, secret, status)) {
        (void)ERR_peek_last_error_data(&text, NULL);
        if (strstr(text, algorithm->name) == text)
            text += strlen(algorithm->name);
        text += strspn(text, ": ");
        (void)OPENSSL_strlcpy(status->problem, *text != '\0' ? text : "out of memory",
                              PROBLEM_ROOM);
    }
    (void)ERR_pop_to_mark();
}

static bool print_text(BIO *out, const char *label, const char *text)
{
    return *text == '\0' || BIO_printf(out, "%s: %s\n", label, text) > 0;
}

bool status_print(const struct algorithm *algorithm, const struct secret *secret, BIO *out)
{
    struct status status;

    read_status(algorithm, secret, &status);
    return BIO_printf(out, "parameters: %s\ncapacity: %" PRIu64 "\nstate: %s\n",
                      secret->params.name, secret->params.signatures, secret->state_path) > 0 &&
           print_text(out, "log", status.log) && print_text(out, "tpm", status.tpm) &&
           (!status.has_range ||
            BIO_printf(out, "next index: %" PRIu64 "\nremaining: %" PRIu64 "\n", status.range.next,
                       range_size(status.range)) > 0) &&
           print_text(out, "cannot sign", status.problem);
}

static bool answer_text(OSSL_PARAM params[], const char *name, const char *text)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

    return param == NULL || *text == '\0' || OSSL_PARAM_set_utf8_string(param, text);
}

static bool answer_number(OSSL_PARAM params[], const char *name, uint64_t number)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

    return param == NULL || OSSL_PARAM_set_uint64(param, number);
}

static bool asks_of_state(const OSSL_PARAM params[])
{
    static const char *const names[] = {STATEFUL_PARAM_FIRST,     STATEFUL_PARAM_NEXT,
                                        STATEFUL_PARAM_REMAINING, STATEFUL_PARAM_LOG,
                                        STATEFUL_PARAM_TPM,       STATEFUL_PARAM_PROBLEM};

    for (size_t index = 0; index < sizeof names / sizeof *names; index++)
        if (OSSL_PARAM_locate_const(params, names[index]) != NULL)
            return true;
    return false;
}

bool status_answer(const struct algorithm *algorithm, const struct secret *secret,
                   OSSL_PARAM params[])
{
    struct status status = {0};

    if (asks_of_state(params))
        read_status(algorithm, secret, &status);
    return (answer_text(params, STATEFUL_PARAM_SET, secret->params.name) &&
            answer_number(params, STATEFUL_PARAM_CAPACITY, secret->params.signatures) &&
            answer_text(params, STATEFUL_PARAM_STATE, secret->state_path) &&
            answer_text(params, STATEFUL_PARAM_LOG, status.log) &&
            answer_text(params, STATEFUL_PARAM_TPM, status.tpm) &&
            answer_text(params, STATEFUL_PARAM_PROBLEM, status.problem) &&
            (!status.has_range ||
             (answer_number(params, STATEFUL_PARAM_FIRST, status.first) &&
              answer_number(params, STATEFUL_PARAM_NEXT, status.range.next) &&
              answer_number(params, STATEFUL_PARAM_REMAINING, range_size(status.range))))) ||
           FAIL(algorithm, PROV_R_FAILED_TO_SET_PARAMETER,
                "a buffer for the key's status is too small or of the wrong type");
}
