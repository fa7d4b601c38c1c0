/* The test vectors of one MC/DC decision, and the conditions that they show to be independent. */
#ifndef COVERAGE_DECISION_H
#define COVERAGE_DECISION_H

#include "coverage/condition.h"

/* What a function's decisions share. */
struct test_vectors {
	struct bytes bitmap; /* a bit for each vector that ran */
	bool in_bytes;
	uint64_t steps_left; /* of work; a bitmap that needs more is refused */
};

/*
 * Set number and is_covered in all the conditions of a decision, which are in the order of their
 * ids. Returns null, or what is wrong; nothing is if the bitmap is empty.
 */
const char *decision_evaluate(struct condition_result *conditions, struct test_vectors *vectors);

#endif
