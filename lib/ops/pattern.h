/* Extended regular expressions, as libc matches them. */
#ifndef OPS_PATTERN_H
#define OPS_PATTERN_H

#include <regex.h>

#include "base/report.h"

/* Null if it is malformed. */
regex_t *compile_pattern(const char *pattern, int flags, struct report *report);
void pattern_free(regex_t *pattern);

/* The length of the bracket expression that starts `text`, or 1 if it has no end. */
size_t bracket_length(const char *text);

/* Text that one alternative of a pattern cannot match without. */
struct literal {
	char *text;
	size_t len;
	bool at_start;
	bool suffices; /* the alternative is nothing but this text */
};

/* A pattern that is only asked whether it matches. Its literals rule out most text faster than libc. */
struct matcher {
	regex_t *pattern;
	ARRAY(struct literal) literals; /* one for each alternative, also of a group */
};

int matcher_init(struct matcher *matcher, const char *pattern, struct report *report);
bool matcher_matches(const struct matcher *matcher, const char *text);

/* False means that it cannot match. This needs no copy of the text with a NUL at its end. */
bool matcher_may_match(const struct matcher *matcher, struct bytes text);
void matcher_free(struct matcher *matcher);

#endif
