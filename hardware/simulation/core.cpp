// Drives the Verilated core through its ports, and offers it in two ways: cross_rtl_*, with stalls
// and cycle counts, and NIST's signature API, which makes it a plug-in scheme for the harness.
// The build defines PUBLIC_KEY_BYTES, SECRET_KEY_BYTES and SIGNATURE_BYTES.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "Vtop.h"
#include "Vtop__Syms.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

struct Bytes {
    const uint8_t *data;
    uint64_t size;
};

// accelerator/core.py mirrors this layout.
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

namespace
{
enum Command { GENERATE, SIGN, VERIFY };
enum Outcome { WAS_RESET = -1, HUNG = -2, BROKE_PROTOCOL = -3 };

// No port of any set is quiet for this long.
constexpr uint64_t PATIENCE = 1000000;

class Core
{
  public:
    Core() : top(with_random_state(&context))
    {
        reset();
    }

    int run(Operation &operation);

    Bytes state() const
    {
        return {reinterpret_cast<const uint8_t *>(top.rootp->vlSymsp), sizeof(Vtop__Syms)};
    }

  private:
    // Registers and memories power up with arbitrary values, so that a missing reset shows.
    static VerilatedContext *with_random_state(VerilatedContext *context)
    {
        context->threads(1);
        context->randReset(2);
        Verilated::threadContextp(context);
        return context;
    }

    void settle()
    {
        top.clk = 0;
        top.eval();
    }

    void edge()
    {
        top.clk = 1;
        top.eval();
    }

    void rest()
    {
        top.command_valid = top.in_valid = top.random_valid = top.out_ready = top.status_ready = 0;
        top.command = top.in_bytes = top.in_last = 0;
        top.in_data = top.random_data = 0;
        settle();
    }

    void reset()
    {
        top.reset = 1;
        rest();
        edge();
        top.reset = 0;
        for (uint64_t i = 0; i < PATIENCE && !top.command_ready; i++) {
            settle();
            edge();
        }
        rest();
    }

    VerilatedContext context;
    Vtop top;
};

// Lays the next bytes of `from` over noise, which the core must ignore.
uint64_t beat(Bytes from, uint64_t offset, uint64_t noise)
{
    for (uint64_t i = 0; i < 8 && offset + i < from.size; i++)
        noise = (noise & ~(0xFFULL << 8 * i)) | uint64_t{from.data[offset + i]} << 8 * i;
    return noise;
}

int Core::run(Operation &operation)
{
    std::mt19937_64 random(operation.stall_seed);
    // Stalls come in bursts of up to 512 cycles, as short ones would never fill a queue.
    enum { IN, RANDOM, OUT, STATUS, PORTS };
    std::array<uint64_t, PORTS> burst{};
    std::array<bool, PORTS> stalled{};
    uint64_t packet = 0, offset = 0, drawn = 0, written = 0, quiet = 0;
    bool was_offered = false;
    uint64_t offered = 0;

    operation.output_count = operation.cycles = 0;
    top.command = operation.command;
    top.command_valid = 1;
    for (; quiet < PATIENCE; quiet++) {
        for (int port = 0; port < PORTS && operation.stall_percent != 0; port++) {
            if (burst[port]-- == 0) {
                burst[port] = random() % (uint64_t{1} << random() % 10);
                stalled[port] = random() % 100 < operation.stall_percent;
            }
        }
        if (!top.in_valid) {
            const Bytes from = packet < operation.packet_count ? operation.packets[packet] : Bytes{};
            top.in_valid = packet < operation.packet_count && !stalled[IN];
            top.in_data = top.in_valid ? beat(from, offset, random()) : random();
            top.in_last = top.in_valid ? from.size - offset <= 8 : random() % 2;
            top.in_bytes = top.in_valid && top.in_last ? from.size - offset : random() % 16;
        }
        if (!top.random_valid) {
            top.random_valid = drawn < operation.randomness.size && !stalled[RANDOM];
            top.random_data = top.random_valid ? beat(operation.randomness, drawn, 0) : random();
        }
        top.out_ready = !stalled[OUT];
        top.status_ready = !stalled[STATUS];
        settle();

        if (was_offered && (!top.out_valid || top.out_data != offered))
            return BROKE_PROTOCOL;
        was_offered = top.out_valid && !top.out_ready;
        offered = top.out_data;
        if (top.out_valid && top.out_ready) {
            if (written + top.out_bytes > operation.output_room || operation.output_count == 2 ||
                (!top.out_last && top.out_bytes != 8))
                return BROKE_PROTOCOL;
            for (int i = 0; i < top.out_bytes; i++)
                operation.output[written++] = top.out_data >> 8 * i;
            if (top.out_last)
                operation.output_ends[operation.output_count++] = written;
            quiet = 0;
        }
        const bool started = top.command_ready, read = top.in_valid && top.in_ready;
        const bool drew = top.random_valid && top.random_ready;
        const bool ended = top.status_valid && top.status_ready;
        const int status = top.status;
        edge();
        operation.cycles++;

        if (started)
            top.command_valid = 0;
        if (read) {
            packet += top.in_last;
            offset = top.in_last ? 0 : offset + 8;
            top.in_valid = quiet = 0;
        }
        if (drew) {
            drawn += 8;
            top.random_valid = 0;
        }
        if (ended) {
            rest();
            const bool all_used = status != 0 || drawn == operation.randomness.size;
            return packet == operation.packet_count && all_used ? status : BROKE_PROTOCOL;
        }
        if (operation.cycles == operation.reset_after) {
            reset();
            return WAS_RESET;
        }
    }
    return HUNG;
}

// The harness may call from several threads.
int run_on_own_core(Operation &operation)
{
    thread_local Core core;
    return core.run(operation);
}
} // namespace

EXPORT void *cross_rtl_new()
{
    return new Core;
}

// Returns the core's status, or an Outcome.
EXPORT int cross_rtl_run(void *core, Operation *operation)
{
    return static_cast<Core *>(core)->run(*operation);
}

// Every register and memory of the model, as bytes.
EXPORT Bytes cross_rtl_state(void *core)
{
    return static_cast<Core *>(core)->state();
}

EXPORT int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    std::array<uint8_t, SECRET_KEY_BYTES> seed{};
    std::array<uint8_t, PUBLIC_KEY_BYTES + SECRET_KEY_BYTES> keys{};
    Operation operation{};
    operation.command = GENERATE;
    operation.randomness = {seed.data(), seed.size()};
    operation.output = keys.data();
    operation.output_room = keys.size();
    if (getentropy(seed.data(), seed.size()) != 0 || run_on_own_core(operation) != 0)
        return -1;
    std::copy_n(keys.begin(), PUBLIC_KEY_BYTES, pk);
    std::copy_n(keys.begin() + PUBLIC_KEY_BYTES, SECRET_KEY_BYTES, sk);
    explicit_bzero(seed.data(), seed.size());
    explicit_bzero(keys.data(), keys.size());
    return 0;
}

EXPORT int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                       unsigned long long mlen, const unsigned char *sk)
{
    std::array<uint8_t, SECRET_KEY_BYTES * 3 / 2> randomness{};
    std::memmove(sm, m, mlen);
    Operation operation{};
    operation.command = SIGN;
    operation.packets = {{{sk, SECRET_KEY_BYTES}, {sm, mlen}}};
    operation.packet_count = 2;
    operation.randomness = {randomness.data(), randomness.size()};
    operation.output = sm + mlen;
    operation.output_room = SIGNATURE_BYTES;
    if (getentropy(randomness.data(), randomness.size()) != 0 || run_on_own_core(operation) != 0)
        return -1;
    explicit_bzero(randomness.data(), randomness.size());
    *smlen = mlen + SIGNATURE_BYTES;
    return 0;
}

EXPORT int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                            unsigned long long smlen, const unsigned char *pk)
{
    if (smlen < SIGNATURE_BYTES)
        return -1;
    const uint64_t size = smlen - SIGNATURE_BYTES;
    Operation operation{};
    operation.command = VERIFY;
    operation.packets = {{{pk, PUBLIC_KEY_BYTES}, {sm, size}, {sm + size, SIGNATURE_BYTES}}};
    operation.packet_count = 3;
    if (run_on_own_core(operation) != 0)
        return -1;
    std::memmove(m, sm, size);
    *mlen = size;
    return 0;
}
