/* What "show --debug-info" prints: the functions that a program's debug information describes. */
#ifndef COMPAT_SHOW_DEBUG_INFO_H
#define COMPAT_SHOW_DEBUG_INFO_H

#include "compat/show/listing.h"

/* Appends to cli->output. Returns 0, or -1 with a failure in cli->report. */
int show_debug_info(struct cli *cli, const char *path, const struct listing *listing);

#endif
