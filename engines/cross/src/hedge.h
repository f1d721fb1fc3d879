/* Randomness from the system, hedged. */
#ifndef CROSS_HEDGE_H
#define CROSS_HEDGE_H

#include "cross.h"

/* Draws one signature's randomness, and passes it through cross_hedge. */
cross_status cross_draw_hedged(const cross_key *key, uint8_t *randomness, const uint8_t *digest);

#endif
