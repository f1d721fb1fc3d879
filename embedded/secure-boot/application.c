/* The image that gets signed. */
#include <stdio.h>

int main(void)
{
    puts("application: running");
    return 0;
}
