#include "names.h"

#include "engine/names.h"

enum { TOO_LARGE = 10000 };

bool stateful_take_word(const char **text, const char *word)
{
    const char *at = engine_skip_punctuation(*text);
    for (; is_letter(*at); at++, word++)
        if (upper_case(*at) != *word)
            return false;
    if (*word == '\0')
        *text = at;
    return *word == '\0';
}

bool stateful_take_number(const char **text, unsigned *number)
{
    const char *at = engine_skip_punctuation(*text);
    if (!is_digit(*at))
        return false;
    for (*number = 0; is_digit(*at); at++)
        if (*number < TOO_LARGE)
            *number = 10 * *number + (unsigned)(*at - '0');
    *text = at;
    return true;
}

bool stateful_take_this_number(const char **text, unsigned wanted)
{
    char digits[sizeof "4294967295"] = "";
    stateful_append_number(digits, "", wanted);
    const char *at = engine_skip_punctuation(*text);
    if (strncmp(at, digits, strlen(digits)) != 0)
        return false;
    *text = at + strlen(digits);
    return true;
}

bool stateful_is_at_end(const char *text)
{
    return *engine_skip_punctuation(text) == '\0';
}

void stateful_append(char *name, const char *text)
{
    memcpy(name + strlen(name), text, strlen(text) + 1);
}

void stateful_append_number(char *name, const char *prefix, unsigned number)
{
    char digits[sizeof "4294967295"] = {0};
    size_t first = sizeof digits - 1;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    stateful_append(name, prefix);
    stateful_append(name, digits + first);
}
