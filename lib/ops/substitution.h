/* The s command of sed -E. */
#ifndef OPS_SUBSTITUTION_H
#define OPS_SUBSTITUTION_H

#include "ops/pattern.h"

struct substitution {
	regex_t *pattern;
	struct buffer replacement;
	bool global;
};

/* Parse s/ERE/TEXT/ or s/ERE/TEXT/g, with any delimiter. Always free it. */
int substitution_init(struct substitution *s, const char *command, struct report *report);

/* Append what becomes of `text`. Returns whether the pattern matched. */
bool substitute(const struct substitution *s, struct bytes text, struct buffer *out);
void substitution_free(struct substitution *s);

#endif
