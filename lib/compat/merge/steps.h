/* What llvm-profdata merge may do to a sum before it writes it. */
#ifndef COMPAT_MERGE_STEPS_H
#define COMPAT_MERGE_STEPS_H

#include "ops/reshape.h"

struct merge_steps {
	const char *map; /* a file of renamings, or null */
	int last_pass;   /* of flow-sensitive discriminators; the bits of later ones are cut */
	struct reshaping reshaping;
	const char *keep, *drop; /* patterns, or null */
	const char *symbols;     /* a file of names, or null */
	bool drops_symbols, keeps_vtable_names;
	bool partial, split, flow_sensitive;
};

/* The profile is finished, and stays so. */
int take_merge_steps(struct profile *profile, const struct merge_steps *steps,
		     struct report *report);

#endif
