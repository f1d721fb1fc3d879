// The simulated core, one command at a time. accelerator/core.py reads this as C.
#pragma once

#include <cstdint>

#define EXPORT extern "C" __attribute__((visibility("default")))

enum Command { GENERATE, SIGN, VERIFY };
enum Outcome { WAS_RESET = -1, HUNG = -2, BROKE_PROTOCOL = -3 };

typedef struct {
    const uint8_t *data;
    uint64_t size;
} Bytes;

typedef struct {
    uint64_t command;
    Bytes packets[3];
    uint64_t packet_count;
    Bytes randomness;
    uint64_t stall_percent;
    uint64_t stall_seed;
    uint64_t reset_after; // cycles, or 0 to let it finish
    uint8_t *output;
    uint64_t output_room;
    // Results.
    uint64_t output_ends[2];
    uint64_t output_count;
    uint64_t cycles; // from the command to the status
} Operation;

EXPORT void *cross_rtl_new(void);
// Returns the core's status, or an Outcome.
EXPORT int cross_rtl_run(void *core, Operation *operation);
// Every register and memory of the model, as bytes.
EXPORT Bytes cross_rtl_state(void *core);
