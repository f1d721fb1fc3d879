/* Reads and writes the names of parameter sets, in any locale.
 *
 * A name is a list of tokens: runs of letters, and numbers. Other ASCII only separates them. */
#ifndef STATEFUL_NAMES_H
#define STATEFUL_NAMES_H

#include "hash/compiler.h"

/* Each of these moves `*text` past the next token, if that is what it asks for. */

/* `word` is in capitals. */
bool stateful_take_word(const char **text, const char *word);
/* A number too large for any name is read as another that is. */
bool stateful_take_number(const char **text, unsigned *number);
/* More digits may follow, as in a name without its punctuation. */
bool stateful_take_this_number(const char **text, unsigned wanted);

bool stateful_is_at_end(const char *text);

/* Each of these extends `name`, which must have the room. */
void stateful_append(char *name, const char *text);
void stateful_append_number(char *name, const char *prefix, unsigned number);

#endif
