#include "arguments.h"

#include <err.h>
#include <stdlib.h>

double number_argument(const char *what, const char *text, double low, double high)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= low && value <= high))
        errx(EXIT_USAGE, "%s takes a number from %.0f to %.0f, not '%s'", what, low, high, text);
    return value;
}
