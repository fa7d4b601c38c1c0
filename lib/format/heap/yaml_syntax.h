/*
 * As much of YAML as profiles use: maps and lists, in block or flow style, of one-line
 * scalars. The caller says at each step which of these it expects.
 */
#ifndef FORMAT_HEAP_YAML_SYNTAX_H
#define FORMAT_HEAP_YAML_SYNTAX_H

#include "base/input.h"

struct yaml {
	struct input *in; /* read whole; its line number is kept up to date */
	const unsigned char *at, *end, *line_start;
	struct buffer scalar; /* the latest one that had quotes */
};

/* A map or a list that is being read. */
struct yaml_nest {
	bool is_map, started;
	bool empty;
	unsigned char closer; /* of one in flow style */
	long indent;          /* of one in block style */
};

struct yaml yaml_over(struct input *in);

/* Go to the next document, and give what its value is nested in. Returns false at the end. */
bool yaml_next_document(struct yaml *y, struct yaml_nest *top);

/* These read the value that comes next in `parent`. */
int yaml_open(struct yaml *y, const struct yaml_nest *parent, bool is_map, struct yaml_nest *nest);
int yaml_scalar(struct yaml *y, const struct yaml_nest *parent, struct bytes *text);
bool yaml_is_at_list(struct yaml *y);

/* Go to the next value of a map, giving its key, or of a list. Returns 1, 0 at the end, or -1. */
int yaml_next(struct yaml *y, struct yaml_nest *nest, struct bytes *key);

#endif
