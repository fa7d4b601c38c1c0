/*
 * The fast way to read func, icall and memop lines that are just as the printer writes them.
 * It finds no faults: whatever else comes is left to the parser.
 */
#ifndef LINES_PARSE_FAST_H
#define LINES_PARSE_FAST_H

#include "base/input.h"
#include "model/record.h"

enum { RUN_COUNTERS = 4096, KNOWN_TRAITS = 64 };

/* Zeroed at first. */
struct usual_lines {
	struct record records[LONGEST_RUN];
	size_t count;
	/* What the records point to, beside the text. */
	struct name targets[LONGEST_RUN];
	uint64_t counters[RUN_COUNTERS];
	struct known_traits {
		uint64_t text[4];
		struct func_traits traits;
	} known[KNOWN_TRAITS];
};

/* After input_line has given a line: pass on the usual ones that come next in the buffer. */
int read_usual_lines(struct input *in, struct usual_lines *run, struct sink *sink);

#endif
