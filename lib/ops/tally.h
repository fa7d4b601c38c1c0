/* How much each function of a profile counts for, whatever its family. */
#ifndef OPS_TALLY_H
#define OPS_TALLY_H

#include "profile/profile.h"

struct tally {
	const struct name *name; /* null if the name has no function's records */
	uint64_t sum, largest;   /* saturating */
	bool is_hot;             /* by a mark in place of counts */
};

/* What a record adds to the sum of its function: counters, a top-level total, or allocations. */
size_t own_counts(const struct record *record, const uint64_t **counts);

/* If so, sums leave out the context-sensitive counters, which count the same work again. */
bool has_plain_counters(const struct profile *profile);

/* One tally for each name of a finished profile, by id. Free the result. */
struct tally *tally_profile(const struct profile *profile, unsigned threads);

/* Those marked hot, then the largest sum first, then by name; those without a name last. */
void sort_tallies(struct tally *tallies, size_t count);

#endif
