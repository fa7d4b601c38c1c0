/* What llvm-profdata show prints for a sample profile. */
#ifndef COMPAT_SHOW_SAMPLES_H
#define COMPAT_SHOW_SAMPLES_H

#include "driver/cli.h"

struct sample_listing {
	const char *function; /* the one to list; null for all */
	bool all_functions, detailed_summary, hot_functions, symbols, sections_only, json;
	uint64_t top; /* how many hot functions to list; 0 sets no limit */
};

/* Appends to cli->output. Returns 0, or -1 with a failure in cli->report. */
int show_samples(struct cli *cli, const char *path, const struct sample_listing *listing);

#endif
