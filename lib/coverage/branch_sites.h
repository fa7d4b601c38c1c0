/*
 * Where the branches of a file are shown, and which of them add up. A branch stands at its own
 * start. One in a macro stands also at the macro's use, once for each way through nested macros.
 */
#ifndef COVERAGE_BRANCH_SITES_H
#define COVERAGE_BRANCH_SITES_H

#include "coverage/instances.h"
#include "coverage/outline.h"

/* A start in the file, or that of a macro within the macro at another site. */
struct branch_site {
	struct position start;
	uint32_t outer;  /* or NO_SLOT */
	uint32_t line;   /* of the outermost */
	bool is_open[2]; /* some branch here has this side, and not folded */
};

/* A zeroed set is empty. */
struct branch_sites {
	ARRAY(struct branch_site) sites;
	ARRAY(uint32_t) shown; /* those with an open side, in the order of lcov */
	struct index index;
};

/* The site at the branch's own start. */
uint32_t branch_sites_add(struct branch_sites *sites, const struct region *branch);

/* For a function defined in the file: uses[i] becomes the site of region i, or NO_SLOT. */
void branch_sites_add_uses(struct branch_sites *sites, const struct instances *instances,
			   const struct layout *layout, uint32_t *uses);

/* Fill in `shown`. Nothing can be added afterwards. */
void branch_sites_finish(struct branch_sites *sites);
void branch_sites_free(struct branch_sites *sites);

#endif
