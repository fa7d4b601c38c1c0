/* What the reader of a format is given. It returns 0, or -1 with the failure in in->report. */
#ifndef FORMAT_READING_H
#define FORMAT_READING_H

#include <stdatomic.h>

#include "base/input.h"
#include "model/record.h"

/* What a sound raw file tells a caller that has no use for its counts. Zeroed at first. */
struct raw_scan {
	size_t plain_functions; /* not given, since they have only counters; never a profile's first */
	bool records_own_counts; /* it is known that no count lacks a record in the file */
};

struct reading {
	struct input *in; /* read whole, unless it is lines */
	struct sink *sink;
	bool failure_discards; /* what the sink was given is then not used, so one pass will do */
	struct programs *programs; /* if null, what only a program could explain is passed over */
	struct meter *meter;       /* if given, it is the sink */
	unsigned own_threads;      /* this input's share of the threads; 0 stands for 1 */
	atomic_uint *idle_threads; /* if given: those with no input left, which it may borrow */

	/* For raw counter profiles. */
	struct raw_cache *cache, *slot_cache; /* the second is for a sink that fills slots */
	uint64_t largest_raw_count;           /* a larger one is damage */
	unsigned threads;      /* all of them, for the names that other inputs wait for */
	struct raw_scan *scan; /* if given, with a slot_cache that serves no sum */
	bool needs_whole_runs; /* salvage takes nothing from a profile that is cut before its values */

	struct sink *ids;        /* for lines: if given, it takes the build ids too */
	bool needs_heap_records; /* YAML without any is damaged */

	/* For binary sample profiles: if given, it is filled in. With no sink, only its sections are. */
	struct sample_outline *outline;
};

#endif
