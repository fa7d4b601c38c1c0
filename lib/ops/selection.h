/* Choosing functions by name: patterns and lists to keep, and others to drop, which win. */
#ifndef OPS_SELECTION_H
#define OPS_SELECTION_H

#include "ops/name_list.h"
#include "ops/pattern.h"

struct name_pattern {
	struct matcher matcher;
	const char *text; /* borrowed */
	bool matched;
	struct name likely; /* it would match this name, but for its file */
};

struct name_rules {
	bool given; /* even if it is an empty list */
	ARRAY(struct name_pattern) patterns;
	struct name_list listed;
	bool met_text, met_hash; /* the patterns were tried on such names */
};

/* A zeroed selection keeps everything. */
struct selection {
	struct name_rules keep, drop;
	const struct demangler *demangler; /* if given, patterns see names as it shows them */
	struct buffer text;                /* of the name being matched */
};

/* An extended regular expression, unanchored. Fails if it is malformed. */
int rules_add_pattern(struct name_rules *rules, const char *pattern, struct report *report);

/* A file of names, one on each line, as they are or as lines spell them. */
int rules_add_list(struct name_rules *rules, const char *path, struct report *report);

bool selection_drops(struct selection *selection, const struct name *name);
bool selection_keeps(struct selection *selection, const struct name *name);

/* Note the patterns and listed names that matched none of the names asked about. */
void selection_note_unmatched(const struct selection *selection, struct report *report);
void selection_free(struct selection *selection);

#endif
