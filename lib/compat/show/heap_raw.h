/* What "show --memory" prints for a raw heap profile. */
#ifndef COMPAT_SHOW_HEAP_RAW_H
#define COMPAT_SHOW_HEAP_RAW_H

#include "driver/cli.h"

/* `in` has been read whole. */
int show_raw_heap(struct cli *cli, struct input *in);

#endif
