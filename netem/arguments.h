#ifndef NETEM_ARGUMENTS_H
#define NETEM_ARGUMENTS_H

enum { EXIT_USAGE = 2 };

/* The number in `text`. If it is none, or is outside [low, high], exits with a message that
 * names `what`. */
double number_argument(const char *what, const char *text, double low, double high);

#endif
