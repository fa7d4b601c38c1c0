/* What llvm-profdata show prints for a sample profile. */
#ifndef COMPAT_SHOW_SAMPLES_H
#define COMPAT_SHOW_SAMPLES_H

#include "compat/show/listing.h"

/* Appends to cli->output. Returns 0, or -1 with a failure in cli->report. */
int show_samples(struct cli *cli, const char *path, const struct listing *listing);

#endif
