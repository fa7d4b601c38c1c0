/* Modified condition/decision coverage: which conditions were shown to decide an outcome. */
#ifndef COVERAGE_MCDC_H
#define COVERAGE_MCDC_H

#include "coverage/condition.h"

typedef ARRAY(struct condition_result) condition_results;

/*
 * Append the conditions of each decision, in the order of their ids. `bitmap` is empty if the
 * function never ran, and `in_bytes` says that it has the layout of release 18. Returns null, or
 * what is wrong with the mapping or the bitmap.
 */
const char *mcdc_evaluate(const struct function_mapping *function, struct bytes bitmap,
			  bool in_bytes, condition_results *results);

#endif
