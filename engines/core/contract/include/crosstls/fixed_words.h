/* How a set's name becomes the constants of fixed.h. Programs use nothing here.
 *
 * The build splits the name into words: ENGINE_SET=slh,dsa,sha2,128s. It also names the family,
 * whose <family>_set.h reads those words, and defines the sizes, FIXED_FEATURES and FIXED_HASHES.
 * It stops the build if they name no set. */
#ifndef CROSSTLS_FIXED_WORDS_H
#define CROSSTLS_FIXED_WORDS_H

#if !defined(ENGINE_SET) || !defined(ENGINE_FAMILY)
#error "Name a set: compile with the ENGINE_CPPFLAGS of engines.mk, or link crosstls::fixed"
#endif

/* The bits of FIXED_HASHES. Those of SHA-2 are the lengths of its digests. */
#define FIXED_KECCAK 1
#define FIXED_SHA256 32
#define FIXED_SHA512 64

/* These expand their arguments first, so that a list counts as its items. */
#define FIXED_APPLY(macro, ...) macro(__VA_ARGS__)
#define FIXED_PASTE(a, b) FIXED_PASTE_(a, b)
#define FIXED_TEXT(text) FIXED_TEXT_(text)
#define FIXED_ITEM(index, ...) FIXED_ITEM_##index(__VA_ARGS__, none, none, none, none, none, none)
#define FIXED_PASTE_(a, b) a##b
#define FIXED_TEXT_(text) #text
#define FIXED_ITEM_0(a, ...) a
#define FIXED_ITEM_1(a, b, ...) b
#define FIXED_ITEM_2(a, b, c, ...) c
#define FIXED_ITEM_3(a, b, c, d, ...) d
#define FIXED_ITEM_4(a, b, c, d, e, ...) e
#define FIXED_ITEM_5(a, b, c, d, e, f, ...) f

/* The macro `prefix` + word. In an #if, one that is not defined counts as 0. */
#define FIXED_WORD(prefix, index) FIXED_PASTE(prefix, FIXED_ITEM(index, ENGINE_SET))
#define FIXED_ENDS_AT(index) FIXED_WORD(FIXED_END_, index)
#define FIXED_END_none 1

/* clang-format off */
#define FIXED_NAME FIXED_JOIN(ENGINE_SET,,,,,,,,,,,,,,,,,,,,)
#define FIXED_JOIN(...) FIXED_JOIN_(__VA_ARGS__)
#define FIXED_JOIN_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, ...) \
    a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t
/* clang-format on */
#define FIXED_SYMBOL(call) FIXED_PASTE(fixed_##call##_, FIXED_NAME)

#include FIXED_TEXT(FIXED_PASTE(ENGINE_FAMILY, _set.h))

#ifndef FIXED_SEED_BYTES
#define FIXED_SEED_BYTES 0
#define FIXED_SECRET_KEY_BYTES 0
#define FIXED_RANDOMNESS_BYTES 0
#endif
#ifndef FIXED_SIGNATURE_BYTES
#define FIXED_SIGNATURE_BYTES 0
#endif
#ifndef FIXED_EXPANDED_BYTES
#define FIXED_EXPANDED_BYTES 0
#endif
#ifndef FIXED_CIPHERTEXT_BYTES
#define FIXED_CIPHERTEXT_BYTES 0
#define FIXED_SHARED_SECRET_BYTES 0
#endif

#endif
