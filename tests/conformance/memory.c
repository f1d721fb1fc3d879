/* Follows a key's life with a watched heap, on a painted stack. Prints the deepest stack and the
 * largest heap.
 *
 * - Each allocation and each draw fails in turn. That gives its error and zeros, and no leak.
 * - No 8 bytes of the seed, the randomness or a shared secret stay on the stack or in freed memory.
 *   With `secret_alloc`, they are in no other block either.
 * - Two lives with different secrets leave the same stack, unless the setting is "public-stack".
 *
 * constant_time.c also follows derived secrets into freed memory. With the setting "plant-stack",
 * "plant-derived" or "plant-heap", a secret is left on purpose. */
#define _GNU_SOURCE
#include "../engines/painted_stack.h"
#include "checks.h"
#include "heap.h"

/* The allowance is for stack protectors and counters, and is less than the shortest seed. */
enum { WORD = 8, SPILL_ALLOWANCE = 15, MAX_WORDS = 4 * ENGINE_MAX_RANDOM_BYTES / WORD };

static const char *mode;
static uint64_t words[MAX_WORDS];
static size_t word_count, found;
static uint8_t first_bytes[256];

static void add_words(const example *it, const uint8_t *secret, size_t length)
{
    for (size_t at = 0; at + WORD <= length; at += WORD) {
        if (memmem(it->public_key, it->set.public_key_bytes, secret + at, WORD) != NULL ||
            memmem(it->output, it->output_bytes, secret + at, WORD) != NULL)
            continue;
        CHECK(word_count < MAX_WORDS);
        memcpy(&words[word_count++], secret + at, WORD);
        first_bytes[secret[at]] = true;
    }
}

/* Byte by byte, so that the search itself brings no secret into a register. */
static void search(const uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at + WORD <= length; at++) {
        for (size_t row = 0; first_bytes[bytes[at]] && bytes[at] != 0 && row < word_count; row++) {
            const volatile uint8_t *word = (const uint8_t *)&words[row];
            size_t same = 0;
            while (same < WORD && word[same] == bytes[at + same])
                same++;
            if (same == WORD)
                (void)fprintf(stderr, "word %zu is at byte %zu of %zu\n", row, at, length);
            found += same == WORD;
        }
    }
}

/* Makes new secrets in the same buffers, and learns what they give. */
static void choose_secrets(example *it, example *expected)
{
    fill_random(it->seed, it->set.seed_bytes);
    fill_random(it->randomness, it->set.randomness_bytes);
    advance(expected, LOAD_SEED);
    advance(expected, PRODUCE);
    drop_key(expected);
    word_count = 0;
    memset(first_bytes, 0, sizeof first_bytes);
    add_words(expected, it->seed, it->set.seed_bytes);
    add_words(expected, it->randomness, it->set.randomness_bytes);
    add_words(expected, expected->sent, it->set.shared_secret_bytes);
    CHECK(word_count > 0);
}

static NOINLINE void plant(const example *it)
{
    volatile uint8_t copy[2 * WORD * 2];
    const bool derived = strcmp(mode, "plant-derived") == 0;
    const bool on_stack = derived || strcmp(mode, "plant-stack") == 0;
    volatile uint8_t *place = on_stack ? copy : malloc(sizeof copy);
    for (size_t i = 0; i < sizeof copy; i++)
        place[i] = it->seed[i % it->set.seed_bytes] ^ derived;
    if (!on_stack)
        free((void *)place);
}

typedef struct job {
    example *it;
    step which;
    engine_status status;
} job;

static void run(void *argument)
{
    job *work = argument;
    heap.on = true;
    work->status = take_step(work->it, work->which);
    if (strncmp(mode, "plant", 5) == 0)
        plant(work->it);
    heap.on = false;
}

static void check_result(example *it, step which, const example *expected)
{
    if (makes_key(which))
        CHECK(!memcmp(engine_key_public(it->key, NULL), it->public_key, it->set.public_key_bytes));
    if (which == PRODUCE)
        CHECK(same_outputs(it, expected));
    if (which == DECAPSULATE)
        CHECK(memcmp(it->received, it->sent, it->set.shared_secret_bytes) == 0);
}

static void check_nothing_is_given(const example *it, step which)
{
    const size_t secret_bytes = it->set.shared_secret_bytes;
    if (makes_key(which))
        CHECK(it->key == NULL && heap.held == 0);
    if (which == PRODUCE_DRAWN || which == PRODUCE || (which == USE_PUBLIC && is_kem(it)))
        CHECK(is_zeros(it->output, it->output_bytes) && is_zeros(it->sent, secret_bytes));
    if (which == DECAPSULATE || which == REJECT)
        CHECK(is_zeros(it->received, secret_bytes));
}

/* An engine may do without memory that only makes it faster, but never without random bytes. */
static void fail_in_turn(example *it, step which, const example *expected, size_t *calls,
                         size_t *failing, engine_status error)
{
    job work = {.it = it, .which = which};
    for (*failing = 1;; ++*failing) {
        if (makes_key(which))
            drop_key(it);
        *calls = 0;
        run(&work);
        const bool failed = *calls >= *failing;
        CHECK(work.status == (failed ? error : ENGINE_OK) ||
              (error == ENGINE_ERROR_MEMORY && work.status == ENGINE_OK));
        if (work.status == ENGINE_OK)
            check_result(it, which, expected);
        else
            check_nothing_is_given(it, which);
        if (!failed)
            break;
    }
    *failing = 0;
}

/* One misaligned block, which ends where its allocation does. */
static struct {
    uint8_t room[1 << 20];
    size_t length, uses;
} vault;

static void *vault_alloc(void *context, size_t length)
{
    CHECK(context == &vault && vault.length == 0 && length > 0 && length < sizeof vault.room);
    if (++heap.calls == heap.failing)
        return NULL;
    vault.length = length;
    vault.uses++;
    return memset(vault.room + 1, 0xff, length);
}

static void vault_free(void *context, void *memory, size_t length)
{
    CHECK(context == &vault && memory == vault.room + 1 && length == vault.length);
    CHECK(is_zeros(vault.room, length + 2));
    vault.length = 0;
}

static void live_with_failures(example *it, const example *expected)
{
    it->options.secret_alloc = vault_alloc;
    it->options.secret_free = vault_free;
    it->options.context = &vault;
    it->options.masked = has(it, ENGINE_MASKING);
    vault.uses = 0;
    for (step which = GENERATE; which < STEPS; which++) {
        fail_in_turn(it, which, expected, &heap.calls, &heap.failing, ENGINE_ERROR_MEMORY);
        if (which <= PRODUCE_DRAWN)
            fail_in_turn(it, which, expected, &source.draws, &source.failing,
                         ENGINE_ERROR_RANDOMNESS);
        inspect_live_blocks();
        CHECK((vault.length > 0) == (which < LOAD_PUBLIC));
    }
    drop_key(it);
    CHECK(vault.uses > 0);
}

static size_t live_on_painted_stack(example *it, const example *expected, stack_residue *left)
{
    size_t deepest = 0;
    for (step which = GENERATE; which < STEPS; which++) {
        static job work;
        work = (job){.it = it, .which = which};
        if (makes_key(which))
            drop_key(it);
        run_on_painted_stack(&left[which], run, &work);
        CHECK_OK(work.status);
        check_result(it, which, expected);
        search(left[which].bytes + left[which].length - left[which].depth, left[which].depth);
        if (found > 0)
            (void)fprintf(stderr, "step %d left a secret\n", which);
        CHECK(found == 0);
        deepest = MAX(deepest, left[which].depth);
    }
    drop_key(it);
    return deepest;
}

static void show_differences(step which, const stack_residue *one, const stack_residue *other)
{
    (void)fprintf(stderr, "step %d left a secret: bytes differ at these of %zu depths:", which,
                  one->depth);
    for (size_t i = 0; i < one->length; i++) {
        if (one->bytes[i] != other->bytes[i])
            (void)fprintf(stderr, " %zu", one->length - i);
    }
    (void)fputc('\n', stderr);
}

void check_memory(const char *setting, const char *set)
{
    static stack_residue left[2][STEPS];
    example it = blank_example(set), expected = fork_example(&it);
    size_t deepest = 0;
    mode = setting;
    heap.peak = 0;
    for (size_t life = 0; life < 2; life++) {
        heap.inspect = NULL;
        choose_secrets(&it, &expected);
        heap.inspect = search;
        deepest = live_on_painted_stack(&it, &expected, left[life]);
    }
    for (step which = GENERATE; which < STEPS && strcmp(mode, "public-stack") != 0; which++) {
        const bool secret = which < LOAD_PUBLIC || (which == USE_PUBLIC && is_kem(&it));
        const size_t differing = secret ? differing_bytes(&left[0][which], &left[1][which]) : 0;
        if (differing > SPILL_ALLOWANCE)
            show_differences(which, &left[0][which], &left[1][which]);
        CHECK(differing <= SPILL_ALLOWANCE);
    }
    printf("%zu %zu\n", deepest, heap.peak);

    live_with_failures(&it, &expected);
    CHECK(found == 0 && heap.held == 0 && vault.length == 0);
    heap.inspect = NULL;
    free_outputs(&expected);
    free_example(&it);
}
