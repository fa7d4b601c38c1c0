/* What llvm-profdata show is asked to list, and what its reports have in common. */
#ifndef COMPAT_SHOW_LISTING_H
#define COMPAT_SHOW_LISTING_H

#include "driver/cli.h"
#include "profile/summary.h"

enum show_format { SHOW_TEXT, SHOW_JSON, SHOW_YAML };

struct listing {
	int format;

	/* Which functions get details. */
	const char *function; /* a part of their names, or of samples the whole; may be null */
	bool all_functions, context_sensitive;
	uint64_t value_cutoff;

	bool counts, values[VALUE_KINDS];

	/* Instead of the details. */
	bool text, covered, below_cutoff, sections_only;

	/* After them. */
	uint64_t top;
	bool hot_functions, detailed_summary, build_ids, version, traces, symbols;
	ARRAY(uint32_t) shares; /* of the summary's cutoffs: at least one, and ascending */
};

/* `blocks` is the number of counts in the whole profile. */
void put_detailed_summary(struct buffer *out, const struct cutoff *cutoffs, size_t count,
			  uint64_t blocks);

#endif
