/* Finding the functions of the programs in a profile, and giving each region its count. */
#ifndef COVERAGE_LOADING_H
#define COVERAGE_LOADING_H

#include "coverage/instances.h"
#include "coverage/mcdc.h"
#include "profile/profile.h"

struct region_counts {
	uint64_t sides[2]; /* its count, or that of a branch's true side; that of the false side */
};

/* A function that has a counter above 0. */
struct counted_function {
	uint32_t instance;
	const struct func *func;
	const struct counter_array *array;
};

struct loading {
	const struct instances *instances;
	bool *is_left_out;            /* by function */
	struct region_counts *counts; /* by region */
	condition_results *decisions; /* by function, if any has one; sorted by their regions */
	ARRAY(struct counted_function) ran; /* in order, and none that is left out */
	ARRAY(const struct function_mapping *) mismatched;
	size_t found;
	ARRAY(uint64_t) operands; /* scratch */
	bool is_checked;          /* the mappings were found to be sound */
};

void loading_init(struct loading *loading, const struct instances *instances);
void loading_free(struct loading *loading);

/* Replace the counts of the previous profile. Functions that ran in neither cost a look-up. */
int load_profile(struct loading *loading, const struct profile *profile, struct report *report);

#endif
