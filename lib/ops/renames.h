/* Which functions of one finished profile have other names in a second. */
#ifndef OPS_RENAMES_H
#define OPS_RENAMES_H

#include "ops/function_sum.h"

struct renamed {
	struct name from, to;
};

typedef ARRAY(struct renamed) rename_list;

/*
 * Pair names that only both[0] has in this part with names that only both[1] has, each at most
 * once, in the order of the old names. A function's hash may have changed along with its name.
 * The names are borrowed from the profiles; the caller frees the items.
 */
rename_list find_renames(const struct profile *const both[2], enum part part, unsigned threads);

#endif
