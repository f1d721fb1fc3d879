/* Entering the contestants of one contest, and clearing them away. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

contestant *enter(field *entries, contestant who, const char *path, const char *backend)
{
    if (entries->count == MAX_CONTESTANTS)
        fail("too many contestants", path);
    (void)snprintf(who.name, sizeof who.name, "%s%s%s", path, backend ? "@" : "",
                   backend ? backend : "");
    entries->all[entries->count] = who;
    return &entries->all[entries->count++];
}

void compete(field *entries, const char *subject, const char *task, double seconds)
{
    run_contest(subject, task, entries->all, entries->count, seconds);
    for (const contestant *who = entries->all; who < entries->all + entries->count; who++) {
        if (who->release != NULL)
            who->release(who->context);
        free(who->context);
    }
    entries->count = 0;
}
