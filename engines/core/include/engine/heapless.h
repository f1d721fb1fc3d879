/* What a family of sets gives crosstls/fixed.h, and so the boards. Its engine's fixed/ folder has:
 *
 *   <family>_set.h          the constants of the chosen set; see crosstls/fixed_words.h
 *   <family>_operations.h   includes the engine's own sources, and defines the functions below
 *   <family>_*.S            any assembly
 *
 * A set belongs to the family with which its name begins, in lower case and without punctuation.
 * core/fixed/front.c is compiled with all of that as one program, so the set's parameters are
 * constants, and what it does not call is dropped. FIXED_OR says which values those are, and
 * ENGINE_FAST is 1 or 0. The front checks every argument and zeroes the outputs after an error.
 * An operation wipes the stack that saw its secrets. */
#ifndef ENGINE_HEAPLESS_H
#define ENGINE_HEAPLESS_H

#include "crosstls/fixed.h"
#include "engine/descriptor.h"
#include "engine/message.h"

#if FIXED_SEED_BYTES
static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed);
#endif
#if FIXED_SIGNATURE_BYTES
static engine_status heapless_verify(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message);
#endif
#if FIXED_SIGNATURE_BYTES && FIXED_SEED_BYTES
static engine_status heapless_sign(const uint8_t *secret_key, const fixed_writer *signature,
                                   const engine_message *message, const engine_coins *coins);
#endif
#if FIXED_EXPANDED_BYTES
static engine_status heapless_expand(uint8_t *expanded, const uint8_t *public_key);
static engine_status heapless_verify_expanded(const uint8_t *public_key, const uint8_t *expanded,
                                              const fixed_reader *signature,
                                              const engine_message *message);
#endif
#if FIXED_CIPHERTEXT_BYTES
static engine_status heapless_encapsulate(const uint8_t *public_key, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const uint8_t *randomness);
static engine_status heapless_decapsulate(const uint8_t *secret_key, uint8_t *shared_secret,
                                          const uint8_t *ciphertext);
#endif

#endif
