/*
 * An order of functions in which runs touch few pages, and touch them late (Hoag et al.,
 * "Optimizing function layout for mobile applications").
 */
#ifndef OPS_ORDER_H
#define OPS_ORDER_H

#include "base/keyset.h"
#include "profile/runs.h"

struct order_request {
	const struct trace *traces; /* their order does not matter */
	size_t trace_count;
	const struct name_table *names;
	bool by_symbol; /* static functions lose their file, and equal names become one */
	unsigned threads;
};

struct order {
	struct keyset hashes; /* numbered by their positions */
	struct name_table names;
};

/* Functions that an order file could not name are left out, with a warning. */
struct order order_functions(const struct order_request *request, struct report *report);
void order_free(struct order *order);

static inline size_t order_length(const struct order *order)
{
	return order->hashes.keys.count;
}

struct bytes order_name(const struct order *order, size_t position);

/*
 * The pages touched so far, added up over the steps of a trace, if each page holds `per_page`
 * functions. A function that is not in the order is no step.
 */
uint64_t page_fault_area(const struct order *order, const struct trace *trace, size_t per_page);

/* What to tell a user whose profile has no traces. */
#define HOW_TO_TRACE "compile with -fprofile-generate -ftemporal-profile"

#endif
