/* What changed between two finished profiles. */
#ifndef OPS_DIFF_H
#define OPS_DIFF_H

#include "model/demangle.h"
#include "ops/function_sum.h"

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_REHASHED, CHANGE_GAINED, CHANGE_LOST };

struct change {
	enum change_kind kind;
	struct name name;
	double shares[2];   /* of all counts, on each side */
	uint64_t structure; /* a digest of what a new name would leave the same */
	size_t blocks;      /* its counters or locations */
};

typedef ARRAY(struct change) change_list;

/* False of a gain or loss that is too small to print. */
bool change_is_listed(const struct change *change);

/* Changes are listed by this, the largest first, and then by name. */
double change_size(const struct change *change);

/*
 * Every function, changed or not. The names are borrowed from the profiles. Only `wants_structure`
 * makes `structure` and `blocks` valid.
 */
change_list list_functions(const struct profile *const both[2], enum part part,
			   bool wants_structure, unsigned threads);

/*
 * Only those that changed, the largest change first, with their names as the demangler shows them.
 * Equal short names are added up, the rehashed ones apart from the others.
 */
change_list list_changes(const struct profile *const both[2], enum part part,
			 const struct demangler *demangler, unsigned threads);

#endif
