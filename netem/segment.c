/* Does `ethtool -K DEVICE tso off`, so that the testbed needs no further package. */
#include <err.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <linux/ethtool.h>
#include <linux/sockios.h>

#include "arguments.h"

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-')
        errx(EXIT_USAGE,
             "give one DEVICE. TCP's bursts are then cut into packets as they reach it");
    struct ethtool_value off = {.cmd = ETHTOOL_STSO};
    struct ifreq request = {.ifr_data = (char *)&off};
    (void)snprintf(request.ifr_name, sizeof request.ifr_name, "%s", argv[1]);
    const int handle = socket(AF_INET, SOCK_DGRAM, 0);
    if (handle < 0 || ioctl(handle, SIOCETHTOOL, &request) != 0)
        err(EXIT_FAILURE, "cannot turn off TSO on %s", argv[1]);
    return EXIT_SUCCESS;
}
