/* The emulated chip. QEMU has no SPI target, so each byte crosses by a semihosting call, in which
 * waiting for the host costs no instruction. Random bytes are the host's too. */
#include <semihost.h>

#include "../../../embedded/measure/files.h"
#include "board.h"
#include "meter.h"
#include "tpm.h"

static int from_host, to_host;
static uint64_t spent[2], last_count, cost_of_counting;

uint8_t exchange(uint8_t reply)
{
    uint8_t byte;
    /* Both return how many bytes they did not move. A closed wire is the power going off. */
    if (sys_semihost_read(from_host, &byte, 1) != 0 || sys_semihost_write(to_host, &reply, 1) != 0)
        exit(EXIT_SUCCESS);
    return byte;
}

bool draw_random(uint8_t *bytes, size_t length)
{
    return load("/dev/urandom", bytes, length) == length;
}

__attribute__((noipa)) void spent_on(account what)
{
    const uint64_t count = board_count();
    spent[what] += count - last_count - cost_of_counting;
    last_count = count;
}

static void open_accounts(void)
{
    cost_of_counting = 0;
    spent_on(WORK);
    spent_on(WORK);
    const uint64_t before = last_count;
    spent_on(WORK);
    cost_of_counting = last_count - before;
    spent[TRANSFER] = spent[WORK] = 0;
}

static void serve_command(void *command_code)
{
    open_accounts();
    size_t length = await_command();
    *(uint32_t *)command_code = number_at(CODE_AT, 4);
    spent_on(TRANSFER);
    const response_code code = execute(&length);
    spent_on(WORK);
    respond(code, length);
    spent_on(TRANSFER);
}

int main(void)
{
    from_host = sys_semihost_open("mosi", SH_OPEN_R_B);
    to_host = sys_semihost_open("miso", SH_OPEN_W_B);
    require(from_host >= 0 && to_host >= 0, "the bus is not connected");
    for (;;) {
        uint32_t code;
        meter("command", serve_command, &code, NULL);
        printf("code %lx, transfer %llu, work %llu\n", (unsigned long)code, spent[TRANSFER],
               spent[WORK]);
    }
}
