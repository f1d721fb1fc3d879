/* Long runs of blocks take another path through SHA-512, which must agree with one block a time. */
#include <stdio.h>
#include <string.h>

#include "hash/backend.h"
#include "hash/sha2.h"

enum { MOST_BLOCKS = 41 };

int main(void)
{
    static uint8_t message[1 + 128 * MOST_BLOCKS];
    uint32_t random = 1;
    for (size_t i = 0; i < sizeof message; i++)
        message[i] = (uint8_t)((random = random * 1664525 + 1013904223) >> 24);

    const cthash_backend *backend = NULL;
    for (size_t index = 0; (backend = cthash_hashing(engine_backend_for(WORK_SHA2, index))) != NULL;
         index++) {
        for (size_t count = 0; count <= MOST_BLOCKS; count++) {
            const uint8_t *blocks = message + sizeof message - 128 * count;
            uint64_t together[8], singly[8];
            memcpy(together, cthash_sha512_initial, sizeof together);
            memcpy(singly, cthash_sha512_initial, sizeof singly);
            backend->sha512_blocks(together, blocks, count);
            for (size_t block = 0; block < count; block++)
                cthash_backend_portable.sha512_blocks(singly, blocks + 128 * block, 1);
            if (memcmp(together, singly, sizeof singly) != 0)
                return 1;
        }
        puts(engine_backend_for(WORK_SHA2, index)->name);
    }
    return 0;
}
