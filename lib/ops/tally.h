/* How much each function of a profile counts for, whatever its family. */
#ifndef OPS_TALLY_H
#define OPS_TALLY_H

#include "merge/profile.h"

struct tally {
	const struct name *name; /* null if the name has no function's records */
	uint64_t sum, largest;   /* saturating */
};

/* One tally for each name of a finished profile, by id. Free the result. */
struct tally *tally_profile(const struct profile *profile, unsigned threads);

/* The largest sum first, then by name; those without a name last. */
void sort_tallies(struct tally *tallies, size_t count);

#endif
