// Drives the Verilated core through its ports, and checks that it keeps to their protocol.
#include "core.h"

#include <array>
#include <random>

#include "Vtop.h"
#include "Vtop__Syms.h"

namespace
{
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
    std::array<uint64_t, 3> offered{};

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
            const Bytes from =
                packet < operation.packet_count ? operation.packets[packet] : Bytes{};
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

        const std::array<uint64_t, 3> shown{top.out_data, top.out_bytes, top.out_last};
        if (was_offered && (!top.out_valid || shown != offered))
            return BROKE_PROTOCOL;
        was_offered = top.out_valid && !top.out_ready;
        offered = shown;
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
} // namespace

void *cross_rtl_new()
{
    return new Core;
}

int cross_rtl_run(void *core, Operation *operation)
{
    return static_cast<Core *>(core)->run(*operation);
}

Bytes cross_rtl_state(void *core)
{
    return static_cast<Core *>(core)->state();
}
