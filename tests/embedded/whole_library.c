/* The freestanding libcross, built with only the shape rsdp128. */
#include <cross.h>

#include "../../embedded/measure/files.h"
#include "board.h"

int main(void)
{
    static const uint8_t public_key[77];
    const cross_set *present = cross_set_by_name("CROSSrsdp128fast");
    const cross_set *absent = cross_set_by_name("CROSSrsdpg128fast");
    require(cross_expand_matrix(present, flash_key, public_key, sizeof public_key) == CROSS_OK,
            "a set of the shape is refused");
    require(cross_expand_matrix(absent, flash_key, public_key, absent->public_key_bytes) ==
                CROSS_ERROR_LEFT_OUT,
            "a set that the build leaves out is not refused");
    return 0;
}
