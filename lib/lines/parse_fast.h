/*
 * The fast way to read func, icall and memop lines that are just as the printer writes them.
 * It finds no faults: whatever else comes is left to the parser.
 */
#ifndef LINES_PARSE_FAST_H
#define LINES_PARSE_FAST_H

#include "base/input.h"
#include "model/counter_batch.h"

enum { FAST_COUNTERS = 4096, FAST_VALUES = 512, KNOWN_TRAITS = 64 };

/* Zeroed at first. */
struct fast_parser {
	struct counter_batch batch;
	/* What the batch points to, beside the text. */
	struct func_counts funcs[NAME_BATCH];
	uint64_t counters[FAST_COUNTERS];
	struct value values[FAST_VALUES];
	struct name targets[FAST_VALUES];
	size_t counter_count, value_count;
	struct known_traits {
		uint64_t text[4];
		struct func_traits traits;
	} known[KNOWN_TRAITS];
};

/* After input_line has given a line: pass on those of this form that come next in the buffer. */
int parse_fast(struct fast_parser *p, struct input *in, struct sink *sink);

#endif
