/* Counts this program's instructions natively, by single steps. Those of libc are left out, since
 * it picks its routines by CPU. On anything but x86-64, the count is 0. */
#ifndef CONFORMANCE_STEPS_H
#define CONFORMANCE_STEPS_H

void steps_start(void);
unsigned long steps_stop(void);

#endif
