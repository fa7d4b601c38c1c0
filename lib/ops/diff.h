/* What changed between two finished profiles. */
#ifndef OPS_DIFF_H
#define OPS_DIFF_H

#include "ops/function_sum.h"

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_REHASHED, CHANGE_GAINED, CHANGE_LOST };

struct change {
	enum change_kind kind;
	struct name name;
	double shares[2];   /* of all counts, on each side */
	uint64_t structure; /* a digest of what a new name would leave the same */
	bool is_trivial; /* one counter or location: a structure that unrelated functions share */
};

typedef ARRAY(struct change) change_list;

/* The largest first. The names are borrowed from the profiles. */
change_list list_changes(const struct profile *const both[2], enum part part, unsigned threads);

#endif
