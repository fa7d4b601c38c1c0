/* The functions with the largest counters, of a profile that is seen a slice at a time. */
#ifndef OPS_LEADERS_H
#define OPS_LEADERS_H

#include "ops/scores.h"

/* Set the first two fields of a zeroed one. */
struct leaders {
	enum measure measure; /* of PART_COUNTERS */
	uint64_t limit;       /* of rows; 0 for none */
	struct scores scores; /* free it */
	struct score last;    /* once rows have been dropped: the one to beat */
};

/* No name may be in two slices. Returns false if the slice has context-sensitive counters. */
bool leaders_add(struct leaders *leaders, const struct profile *slice);

/* Join them all, and free them. The result starts with the rows that score_functions would. */
struct scores leaders_join(struct leaders *groups, size_t count);

#endif
