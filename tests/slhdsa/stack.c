/* Runs each operation on a painted stack. Prints the deepest use, and then the least margin by
 * which a wipe reaches below all that was touched before it.
 *
 * Usage: stack SET... */
#include <stddef.h>

#include "../engines/painted_stack.h"
#include "example.h"

typedef enum operation {
    DERIVE,
    CHECK_KEY,
    STREAM_OUT,
    SIGN,
    SIGN_MASKED,
    VERIFY,
    STREAM_IN,
    OPERATIONS
} operation;

typedef struct job {
    example it;
    operation task;
} job;

/* Some frames have holes, so the search for their end starts a long way down. */
enum { SEARCHED_BYTES = 65536 };

static bool wiping;
static size_t wipes;
static ptrdiff_t least_margin = PTRDIFF_MAX;

void __real_cthash_wipe_stack_bytes(size_t length);

void __wrap_cthash_wipe_stack_bytes(size_t length)
{
    if (wiping) {
        __real_cthash_wipe_stack_bytes(length);
        return;
    }
    const volatile uint8_t *frame = __builtin_frame_address(0);
    ptrdiff_t used = SEARCHED_BYTES;
    while (frame[-used] == PAINT)
        used--;
    if ((ptrdiff_t)length - used < least_margin)
        least_margin = (ptrdiff_t)length - used;
    wipes++;
}

static void run(void *argument)
{
    const job *work = argument;
    const example *it = &work->it;
    switch (work->task) {
    case DERIVE:
        CHECK_OK(derive_example(it));
        break;
    case CHECK_KEY:
        CHECK_OK(slhdsa_check_secret_key(it->set, it->secret_key, it->set->secret_key_bytes));
        break;
#if __STDC_HOSTED__
    case SIGN:
    case SIGN_MASKED:
        CHECK_OK(sign_example(it, &(slhdsa_key_options){.masked = work->task == SIGN_MASKED}));
        break;
#endif
    case VERIFY:
        CHECK_OK(verify_example(it));
        break;
    case STREAM_IN:
        CHECK_OK(stream_in(it, it->set->signature_bytes));
        break;
    default:
        CHECK_OK(stream_out(it, it->set->signature_bytes));
    }
}

static bool applies(const slhdsa_set *set, operation task)
{
    return task == SIGN_MASKED ? __STDC_HOSTED__ && set->shake : task != SIGN || __STDC_HOSTED__;
}

int main(int argc, char **argv)
{
    static stack_residue residue;
    size_t deepest = 0;
    for (int i = 1; i < argc; i++) {
        job work = {blank_example(slhdsa_set_by_name(argv[i])), DERIVE};
        static const uint8_t text[5000]; /* long enough for SHA-2's deepest path */
        work.it.message = (slhdsa_message){.bytes = text, .length = sizeof text};
        for (; work.task < OPERATIONS; work.task++) {
            if (!applies(work.it.set, work.task))
                continue;
            wiping = false;
            wipes = 0;
            run_on_painted_stack(&residue, run, &work);
            CHECK((wipes > 0) == (work.task < VERIFY));
            deepest = residue.depth > deepest ? residue.depth : deepest;
            /* A wipe goes equally deep for every set. */
            wiping = i == 1;
            if (wiping)
                run_on_painted_stack(&residue, run, &work);
            deepest = residue.depth > deepest ? residue.depth : deepest;
        }
        free_example(&work.it);
    }
    printf("%zu %td\n", deepest, least_margin);
    return 0;
}
