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

/* This program has no image, and keeps here what is no part of a task's cost. */
typedef struct store {
    char name[32];
    sizes size;
    record current;
    uint8_t residue[];
} store;

static store *const flash = (store *)flash_image;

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
    it->position = 0;
    const size_t length = meter(name, task, it, flash->residue);
    const int file = create(name);
    put(file, flash->residue, length);
    close(file);
}

int main(void)
{
    const int questions = open("questions", O_RDONLY);
    const int answers = create("answers");
    const sizes *size = &flash->size;
    record *it = &flash->current;
    take(questions, flash->name, sizeof flash->name);
    flash->name[sizeof flash->name - 1] = '\0';
    require(choose_set(flash->name, &flash->size), "there is no such set");

    while (read(questions, it->seed, size->seed) == (ssize_t)size->seed) {
        uint8_t length[2];
        take(questions, it->randomness, size->randomness);
        take(questions, length, sizeof length);
        it->message_length = length[0] | (size_t)length[1] << 8;
        take(questions, it->message, it->message_length);
        run_tasks(it);
        put(answers, it->public_key, size->public_key);
        put(answers, flash_signature, size->signature);
    }
    return 0;
}
