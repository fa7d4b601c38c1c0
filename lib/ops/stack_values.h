/* Each distinct stack of a finished profile, with all its values and with lines of source. */
#ifndef OPS_STACK_VALUES_H
#define OPS_STACK_VALUES_H

#include "base/keyset.h"
#include "object/source_lines.h"
#include "ops/scores.h"

/* The measures, and after them the sums that only heap contexts have. */
enum { VALUE_ACCESSES = MEASURES, VALUE_LIFETIME, STACK_VALUES };

/*
 * Lists are kept in a keyset, where they share their starts: a key joins the list before, or
 * NO_KEY, to the last item.
 */
static inline uint32_t list_before(const struct keyset *lists, uint32_t list)
{
	return (uint32_t)(lists->keys.items[list] >> 32);
}

static inline uint32_t list_last(const struct keyset *lists, uint32_t list)
{
	return (uint32_t)lists->keys.items[list];
}

struct valued_stack {
	uint32_t stack;
	enum part part;
	enum heap_class class;
	uint64_t inlined; /* what was taken off the total for the copies inlined there */
	uint64_t values[STACK_VALUES];
};

/* Everything is numbered in the order of sorted lines. */
struct stack_values {
	struct name_table functions;
	struct keyset places;    /* a function in the upper half, and a line or 0 */
	struct keyset locations; /* lists of places, each inlined into the one before */
	struct keyset stacks;    /* lists of locations, outermost first */
	ARRAY(struct valued_stack) rows;
	unsigned present; /* a bit for each value that the profile has */
};

/*
 * What has no line of its own, as totals and probes have not, is on the first of its function. BY_TOTAL is
 * without the inlined copies, as in score_stacks, and so stands for BY_SELF too.
 */
struct stack_values value_stacks(const struct profile *profile, struct source_lines *lines,
				 unsigned threads);
void stack_values_free(struct stack_values *values);

#endif
