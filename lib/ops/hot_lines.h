/* The line counts of a sample profile, added up by the source line that they belong to. */
#ifndef OPS_HOT_LINES_H
#define OPS_HOT_LINES_H

#include "object/source_lines.h"
#include "profile/profile.h"

/* A line of a function, and its place in the source if that is known. */
struct hot_line {
	struct name function; /* of those that share the line, the one with most samples there */
	uint32_t offset;
	bool is_probe;
	struct source_line at; /* line 0 if it is unknown */
	uint64_t count;
};

struct hot_lines {
	ARRAY(struct hot_line) rows; /* the largest first; their names are the profile's */
	uint64_t total;
};

/* Discriminators, inlined copies and contexts are added up. Free `rows.items`. */
struct hot_lines find_hot_lines(const struct profile *profile, struct source_lines *lines,
				unsigned threads, struct report *report);

/* "FILE:LINE", or else "+OFFSET" or "#PROBE". A longer file than `width` loses its start. */
void put_hot_line(struct buffer *out, const struct hot_line *line, size_t width);

#endif
