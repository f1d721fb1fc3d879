// The simulated core, one command at a time. accelerator/core.py mirrors these declarations.
#pragma once

#include <array>
#include <cstdint>

#define EXPORT extern "C" __attribute__((visibility("default")))

enum Command { GENERATE, SIGN, VERIFY };
enum Outcome { WAS_RESET = -1, HUNG = -2, BROKE_PROTOCOL = -3 };

struct Bytes {
    const uint8_t *data;
    uint64_t size;
};

struct Operation {
    uint64_t command;
    std::array<Bytes, 3> packets;
    uint64_t packet_count;
    Bytes randomness;
    uint64_t stall_percent;
    uint64_t stall_seed;
    uint64_t reset_after; // cycles, or 0 to let it finish
    uint8_t *output;
    uint64_t output_room;
    // Results.
    std::array<uint64_t, 2> output_ends;
    uint64_t output_count;
    uint64_t cycles; // from the command to the status
};

EXPORT void *cross_rtl_new();
// Returns the core's status, or an Outcome.
EXPORT int cross_rtl_run(void *core, Operation *operation);
// Every register and memory of the model, as bytes.
EXPORT Bytes cross_rtl_state(void *core);
