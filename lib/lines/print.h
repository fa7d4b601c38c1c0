/* Records to lines. */
#ifndef LINES_PRINT_H
#define LINES_PRINT_H

#include "base/output.h"
#include "model/record.h"

void put_line(struct buffer *out, const struct record *record);

/* The line that tells later tools of a pipeline that this one failed. */
void put_error_line(struct buffer *out, const char *message);

struct line_printer {
	struct sink sink;
	struct output *out;
	unsigned threads;
};

struct line_printer line_printer(struct output *out, unsigned threads);

#endif
