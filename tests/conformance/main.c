/* Usage: ENGINE-test-conformance COMMAND SETTING SET...
 * Runs the command on each set, on the back end that CROSSTLS_BACKEND names. */
#include "checks.h"

void check_contract(const char *setting, const char *set)
{
    (void)setting;
    example it = make_example(set);
    check_catalogue();
    check_keys(&it);
    (is_kem(&it) ? check_kem : check_signatures)(&it);
    check_failing_engine(&it);
    CHECK_OK(verdict(&it, it.key, it.output, it.output_bytes));
    free_example(&it);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        command *run;
    } commands[] = {
        {"describe", describe},         {"requests", answer_requests},
        {"contract", check_contract},   {"choice", check_choice},
        {"tampering", check_tampering}, {"memory", check_memory},
        {"threads", check_threads},     {"constant-time", check_constant_time},
        {"fuzz", run_fuzzer},           {"workload", run_workload},
    };
    CHECK(argc > 3);
    size_t row = 0;
    while (strcmp(argv[1], commands[row].name) != 0)
        CHECK(++row < COUNT_OF(commands));
    for (int i = 3; i < argc; i++) {
        (void)fprintf(stderr, "%s\n", argv[i]);
        commands[row].run(argv[2], argv[i]);
    }
    return 0;
}
