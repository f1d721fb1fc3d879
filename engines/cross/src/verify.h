#ifndef CROSS_VERIFY_H
#define CROSS_VERIFY_H

#include "workspace.h"

/* Sets the status of each item, whose signature has the right length. */
void cross_verify_vartime(cross_workspace *const works[], cross_verify_item *const items[],
                          size_t count);

#endif
