/* Choosing functions by name: patterns and lists to keep, and others to drop, which win. */
#ifndef OPS_SELECTION_H
#define OPS_SELECTION_H

#include "model/name_table.h"
#include "ops/pattern.h"

struct name_rules {
	bool given; /* even if it is an empty list */
	ARRAY(struct matcher) patterns;
	struct name_table listed;
};

/* A zeroed selection keeps everything. */
struct selection {
	struct name_rules keep, drop;
	struct buffer text; /* of the name being matched */
};

/* An extended regular expression, unanchored. Fails if it is malformed. */
int rules_add_pattern(struct name_rules *rules, const char *pattern, struct report *report);

/* A file of names, one on each line, as they are or as lines spell them. */
int rules_add_list(struct name_rules *rules, const char *path, struct report *report);

bool selection_drops(struct selection *selection, const struct name *name);
bool selection_keeps(struct selection *selection, const struct name *name);
void selection_free(struct selection *selection);

#endif
