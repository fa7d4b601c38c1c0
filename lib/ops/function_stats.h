/* The sum and the largest count of each function of a profile. */
#ifndef OPS_FUNCTION_STATS_H
#define OPS_FUNCTION_STATS_H

#include "profile/profile.h"

struct function_stats {
	const struct name *name; /* null if the name has no function's records */
	uint64_t sum, largest;   /* saturating */
	bool is_hot;             /* it has the pseudo count "hot" */
};

/* One entry for each name of a finished profile, by id. Free the result. */
struct function_stats *function_stats_of(const struct profile *profile, unsigned threads);

/* Hot ones first, then by falling sum, then by name. All must have a name. */
void sort_function_stats(struct function_stats *stats, size_t count);

#endif
