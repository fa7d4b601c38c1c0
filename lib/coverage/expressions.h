/* Putting a function's stored expressions, which may refer forward, in an order for evaluation. */
#ifndef COVERAGE_EXPRESSIONS_H
#define COVERAGE_EXPRESSIONS_H

#include "coverage/mapping.h"

struct stored_expression {
	counter_ref operands[2];
	enum counter_tag operation; /* llvm-cov goes by the last reference in the mapping */
	uint32_t place;             /* 0 to begin with */
};

/* For each function, fill `stored`, whose references are in range, and empty the results. */
struct expression_order {
	ARRAY(struct stored_expression) stored;
	ARRAY(struct expression) ordered;
	uint32_t counter_count;
	ARRAY(uint32_t) pending;
};

/* Append what *ref needs to `ordered`, and point it there. Returns false on a cycle. */
bool order_expression(struct expression_order *order, counter_ref *ref);
void expression_order_free(struct expression_order *order);

#endif
