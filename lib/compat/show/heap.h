/* What "show --memory" prints for an indexed profile. */
#ifndef COMPAT_SHOW_HEAP_H
#define COMPAT_SHOW_HEAP_H

#include "driver/cli.h"
#include "format/heap/summary.h"

/* `in` has been read whole. */
int show_indexed_heap(struct cli *cli, struct input *in);

void put_heap_summary(struct buffer *out, const struct heap_summary *summary);

#endif
