/* Finding the functions of the programs in a profile, and giving each region its count. */
#ifndef COVERAGE_LOADING_H
#define COVERAGE_LOADING_H

#include "coverage/instances.h"
#include "coverage/mcdc.h"
#include "coverage/region_counts.h"
#include "profile/profile.h"

/* What the profile has of a function. */
struct function_run {
	const struct func *func;
	const struct counter_array *array; /* null if it is left out, or has no counter above 0 */
	uint64_t count;
};

struct loading {
	const struct instances *instances;
	/* By function: */
	bool *is_left_out;
	const struct func **named; /* those of its name, until they have been matched */
	struct function_run *runs;
	condition_results *decisions; /* null if none has any; sorted by their regions */

	struct region_counts *counts; /* by region: the sum of the functions of its layout */
	bool *layout_ran;
	id_list ran, ran_layouts;
	ARRAY(const struct function_mapping *) mismatched; /* in order */
	size_t found;
	size_t serial; /* of the previous profile's counters */
	operand_list operands;
	bool has_conditions; /* `decisions` has been filled in */
};

void loading_init(struct loading *loading, const struct instances *instances);
void loading_free(struct loading *loading);

/* Replace the counts of the previous profile. If this is that one, refilled, only what ran costs time. */
int load_profile(struct loading *loading, const struct profile *profile, struct report *report);

#endif
