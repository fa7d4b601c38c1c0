/* The counts of a function's regions, from its counters. */
#ifndef COVERAGE_REGION_COUNTS_H
#define COVERAGE_REGION_COUNTS_H

#include "coverage/mapping.h"
#include "profile/counter_store.h"

struct region_counts {
	uint64_t sides[2]; /* its count, or that of a branch's true side; that of the false side */
};

/* Memory for the left and the right value of each expression. */
typedef ARRAY(uint64_t) operand_list;

/* Add to the counts of each region. As in llvm-cov, the arithmetic is modulo 2^64. */
void add_region_counts(const struct function_mapping *function, const struct counter_array *array,
		       operand_list *scratch, struct region_counts *counts);

#endif
