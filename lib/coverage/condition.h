/* What the test vectors showed of one condition of an MC/DC decision. */
#ifndef COVERAGE_CONDITION_H
#define COVERAGE_CONDITION_H

#include "coverage/mapping.h"

struct condition_result {
	const struct region *decision, *condition;
	uint32_t number; /* from 1, in the order of the source, which ids do not follow */
	bool is_folded;  /* it is constant, and so counts in no total */
	bool is_covered;
};

#endif
