/* Names of parameter sets, as people type them, in any locale. */
#ifndef ENGINE_NAMES_H
#define ENGINE_NAMES_H

#include "hash/compiler.h"

/* Skips what only separates the parts of a name: any ASCII but letters and digits. */
const char *engine_skip_punctuation(const char *text);
/* Ignores case and punctuation. */
bool engine_same_name(const char *typed, const char *name);

INLINE bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

INLINE char upper_case(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

INLINE bool is_letter(char c)
{
    return upper_case(c) >= 'A' && upper_case(c) <= 'Z';
}

#endif
