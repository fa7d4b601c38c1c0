/* What "show --memory" prints. */
#ifndef COMPAT_SHOW_HEAP_H
#define COMPAT_SHOW_HEAP_H

#include "driver/cli.h"

/* `in` has been read whole. A raw profile's program is among cli->inputs.programs. */
int show_indexed_heap(struct cli *cli, struct input *in);
int show_raw_heap(struct cli *cli, struct input *in);

#endif
