/* The report of llvm-profdata show on a counter profile. */
#ifndef COMPAT_SHOW_COUNTERS_H
#define COMPAT_SHOW_COUNTERS_H

#include "driver/cli.h"

struct counter_listing {
	/* Which functions get details. */
	const char *function; /* a part of their names, or null */
	bool all_functions, context_sensitive;
	uint64_t value_cutoff;

	bool counts, values[VALUE_KINDS];

	/* Instead of the details. */
	bool text, covered, below_cutoff;

	/* After the totals. */
	uint64_t top;
	bool hot_functions, detailed_summary, build_ids, version, traces;
	const uint32_t *shares; /* ascending, for the summary's cutoffs; null for LLVM's defaults */
	size_t share_count;
};

/* The file is raw, indexed or text. */
int show_counters(struct cli *cli, struct profile_file *file,
		  const struct counter_listing *listing);

#endif
