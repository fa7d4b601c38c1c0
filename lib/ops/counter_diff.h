/* The similarity and the changes of two counter profiles that are seen a slice at a time. */
#ifndef OPS_COUNTER_DIFF_H
#define OPS_COUNTER_DIFF_H

#include "ops/diff.h"

struct count_pair {
	uint64_t counts[2];
};

/* What is kept of some slices until the totals are known. A zeroed one is empty. */
struct counter_diff {
	double totals[2];
	ARRAY(struct count_pair) common; /* the counters that are zero on neither side */
	change_list changes;             /* with sums in place of shares */
	struct arena names;
	double similarity; /* its part of that, once the groups are joined */
};

/*
 * The slices have the same part of all names. Returns false if they need the whole profiles: for
 * context-sensitive counters, conflicting lengths or cut hashes.
 */
bool counter_diff_add(struct counter_diff *diff, const struct profile *const slices[2]);

/* Once: the value of compare_profiles, and the result of list_changes, with borrowed names. */
double counter_diff_join(struct counter_diff *groups, size_t count, unsigned threads,
			 change_list *changes);
void counter_diff_free(struct counter_diff *diff);

#endif
