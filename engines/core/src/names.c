#include "engine/names.h"

const char *engine_skip_punctuation(const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, sizeof byte_order_mark - 1) == 0)
        text += sizeof byte_order_mark - 1;
    while (*text != '\0' && (unsigned char)*text < 0x80 && !is_digit(*text) && !is_letter(*text))
        text++;
    return text;
}

bool engine_same_name(const char *typed, const char *name)
{
    for (;; typed++, name++) {
        /* The provider looks up every name as it loads, so the usual step is kept short. */
        if (*typed != *name) {
            typed = engine_skip_punctuation(typed);
            name = engine_skip_punctuation(name);
        }
        if (upper_case(*typed) != upper_case(*name))
            return false;
        if (*name == '\0')
            return true;
    }
}
