/* Records to lines. */
#ifndef LINES_PRINT_H
#define LINES_PRINT_H

#include "base/output.h"
#include "model/record.h"

/* The line that tells later tools of a pipeline that this one failed. */
void put_error_line(struct buffer *out, const char *message);

/* Most func lines repeat the traits of the one before, but for their sites. */
struct spelled_traits {
	struct func_traits traits;
	size_t len; /* 0 before the first */
	unsigned char text[32];
};

struct line_printer {
	struct sink sink;
	struct output *out;
	struct spelled_traits latest;
};

struct line_printer line_printer(struct output *out, unsigned threads);

/* A faster one for profile_walk. Readers would give it samples without sorting them first. */
struct line_printer sum_printer(struct output *out, unsigned threads);

#endif
