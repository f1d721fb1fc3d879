/* provider-api CASE ALGORITHM...: runs one case through OpenSSL's API, with the providers that
 * OPENSSL_CONF activates. The case --unload=FILE loads them from that file itself. */
#include "support.h"

#include <stdio.h>

static const struct test_case *find_case(const char *name)
{
    const struct test_case *lists[] = {key_cases,    signing_cases,    safety_cases,
                                       wiping_cases, background_cases, slhdsa_cases,
                                       source_cases, library_cases,    NULL};

    for (const struct test_case **list = lists; *list != NULL; list++)
        for (const struct test_case *entry = *list; entry->name != NULL; entry++)
            if (strcmp(entry->name, name) == 0)
                return entry;
    return NULL;
}

int main(int argc, char **argv)
{
    static const char unload[] = "--unload=";

    if (argc == 3 && strncmp(argv[1], unload, strlen(unload)) == 0) {
        algorithm = argv[2];
        unload_while_threads_work(argv[1] + strlen(unload));
        return 0;
    }

    const struct test_case *chosen = argc > 2 ? find_case(argv[1]) : NULL;

    if (chosen == NULL) {
        (void)fputs("usage: provider-api CASE ALGORITHM...\n", stderr);
        return 2;
    }
    for (int index = 2; index < argc; index++) {
        algorithm = argv[index];

        EVP_PKEY *key = new_key();
        chosen->run(key);
        EVP_PKEY_free(key);
    }
    return 0;
}
