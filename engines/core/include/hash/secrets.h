/* All data counts as secret, and may steer no branch or address, until it is declassified. */
#ifndef HASH_SECRETS_H
#define HASH_SECRETS_H

#include <stddef.h>

/* Both checkers report a branch or an address that depends on undefined memory, so a secret is
 * marked as undefined. In any other build the marks are nothing. */
#if defined(CT_CHECK_VALGRIND)
#include <valgrind/memcheck.h>
#define ct_classify(memory, length) ((void)VALGRIND_MAKE_MEM_UNDEFINED(memory, length))
#define CT_MARK_PUBLIC(memory, length) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, length))
#elif defined(CT_CHECK_MSAN)
#include <sanitizer/msan_interface.h>
#define ct_classify(memory, length) __msan_poison(memory, length)
#define CT_MARK_PUBLIC(memory, length) __msan_unpoison(memory, length)
#endif

#ifdef CT_MARK_PUBLIC
/* The conformance suite defines this, to plant its leaks. */
__attribute__((weak)) void ct_watch(const void *memory, size_t length);
#define ct_declassify(memory, length)                                                              \
    (ct_watch ? ct_watch(memory, length) : (void)0, CT_MARK_PUBLIC(memory, length))
#elif defined(CT_CHECK_REPLAY)
/* On a board, a test gives one run the declassified values of another, and counts instructions. */
void ct_replay(const void *memory, size_t length);
#define ct_classify(memory, length) ((void)0)
#define ct_declassify(memory, length) ct_replay(memory, length)
#else
#define ct_classify(memory, length) ((void)0)
#define ct_declassify(memory, length) ((void)0)
#endif

/* Overwrites memory in a way that the compiler cannot remove. NULL is allowed. */
void cthash_wipe(void *memory, size_t length);
/* Wipes the stack below the caller, where returned functions left buffers and spilt registers. */
void cthash_wipe_stack(void);
/* The same for `length` > 0 bytes, where the usual 8192 are too few or too many. */
void cthash_wipe_stack_bytes(size_t length);

#endif
