/* The paths that a key and a log keep. They start at the root and pass through no link, so that
 * neither the working folder nor the place of the key file can lead to another state. Each function
 * writes up to STATE_PATH_ROOM bytes. */
#ifndef PROVIDER_SCHEMES_STATEFUL_PATHS_H
#define PROVIDER_SCHEMES_STATEFUL_PATHS_H

#include "core/algorithm.h"

/* These two raise an error when they fail. */
bool path_of_state(const struct algorithm *algorithm, const char *typed, char *path);
/* Its checks only spare the user a long wait for a refusal: state_create has the last word. */
bool path_of_new_state(const struct algorithm *algorithm, const char *typed, char *path);
/* The file need not exist yet. Empty if `typed` is NULL, or cannot be kept. */
void path_of_key_file(const char *typed, char *path);

#endif
