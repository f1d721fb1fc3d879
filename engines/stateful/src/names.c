#include "names.h"

enum { TOO_LARGE = 10000, CASE_BIT = 'a' ^ 'A' };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

static const char *next_token(const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    while (*text != '\0' && (unsigned char)*text < 0x80 && !is_digit(*text) && !is_letter(*text))
        text++;
    return text;
}

bool stateful_take_word(const char **text, const char *word)
{
    const char *at = next_token(*text);
    for (; is_letter(*at); at++, word++)
        if ((*at & ~CASE_BIT) != *word)
            return false;
    if (*word == '\0')
        *text = at;
    return *word == '\0';
}

bool stateful_take_number(const char **text, unsigned *number)
{
    const char *at = next_token(*text);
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
    const char *after = *text;
    unsigned number = 0;
    if (!stateful_take_number(&after, &number) || number != wanted)
        return false;
    *text = after;
    return true;
}

bool stateful_is_at_end(const char *text)
{
    return *next_token(text) == '\0';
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
