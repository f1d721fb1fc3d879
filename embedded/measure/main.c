/* Makes keys, signs and verifies, and prints what each costs. The files are the emulator's.
 *
 * "questions": a set's name in 32 bytes, then records of a seed, randomness, the message's length
 *              (two bytes, low first) and the message.
 * "answers":   the public key and the signature of each record.
 * A task's name: what it left on the stack, in the last record. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "board.h"
#include "meter.h"
#include "scheme.h"

void require(bool condition, const char *complaint)
{
    if (!condition) {
        puts(complaint);
        exit(EXIT_FAILURE);
    }
}

static int create(const char *name)
{
    return open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
}

static void put(int file, const uint8_t *bytes, size_t length)
{
    require(write(file, bytes, length) == (ssize_t)length, "cannot write a file");
}

static void take(int file, void *bytes, size_t length)
{
    require(read(file, bytes, length) == (ssize_t)length, "the questions are cut short");
}

bool write_signature(void *argument, const uint8_t *bytes, size_t length)
{
    record *it = argument;
    memcpy(flash_signature + it->position, bytes, length);
    it->position += length;
    return true;
}

void run_task(const char *name, void (*task)(void *), record *it)
{
    uint8_t *residue = flash_image + UINT16_MAX; /* past any message */
    it->position = 0;
    const size_t length = meter(name, task, it, residue);
    const int file = create(name);
    put(file, residue, length);
    close(file);
}

int main(void)
{
    const int questions = open("questions", O_RDONLY);
    const int answers = create("answers");
    char name[32];
    sizes size;
    take(questions, name, sizeof name);
    require(name[sizeof name - 1] == '\0' && choose_set(name, &size), "there is no such set");

    record it = {.message = flash_image};
    while (read(questions, it.seed, size.seed) == (ssize_t)size.seed) {
        uint8_t length[2];
        take(questions, it.randomness, size.randomness);
        take(questions, length, sizeof length);
        it.message_length = length[0] | (size_t)length[1] << 8;
        take(questions, flash_image, it.message_length);
        run_tasks(&it);
        put(answers, it.public_key, size.public_key);
        put(answers, flash_signature, size.signature);
    }
    return 0;
}
