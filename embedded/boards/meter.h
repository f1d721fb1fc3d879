/* What a task costs. */
#ifndef EMBEDDED_METER_H
#define EMBEDDED_METER_H

#include <stddef.h>
#include <stdint.h>

/* Runs the task, and prints "NAME: N bytes of RAM, N instructions". RAM is all that the program
 * has: its data, and its stack down to the lowest word that the task wrote.
 *
 * Unless `residue` is NULL, copies what the task left on the stack there, from the top down, and
 * returns how many bytes that is. */
size_t meter(const char *name, void (*task)(void *argument), void *argument, uint8_t *residue);

#endif
