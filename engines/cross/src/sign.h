/* The two halves of signing. The caller wipes the workspaces and the stack. */
#ifndef CROSS_SIGN_H
#define CROSS_SIGN_H

#include "phase.h"

/* Draws one signature's randomness from the system, and passes it through cross_hedge. */
cross_status cross_draw_hedged(const cross_key *key, uint8_t *randomness, const uint8_t *digest);
/* Steps 1 to 3, which do not depend on the message. `run` is cross_phase_run or _spread. */
void cross_sign_commit(cross_workspace *const works[], const uint8_t *const root_seeds[],
                       size_t count,
                       void (*run)(const cross_phase *, cross_workspace *const[], size_t));
/* Steps 4 to 7. A workspace must never come here twice. */
void cross_sign_respond(cross_workspace *const works[], uint8_t *const signatures[],
                        const uint8_t *const digests[], size_t count);

#endif
