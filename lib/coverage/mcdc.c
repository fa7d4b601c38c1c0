/*
 * Conditions do not name their decision: they belong to the innermost that holds them. All the code
 * in a macro's argument has one range; there decisions and conditions come in the same order.
 */
#include "coverage/mcdc.h"

#include "base/keyset.h"
#include "coverage/decision.h"

enum { DEEPEST_NESTING = 256 };

/*
 * The work that a function may take, in steps along test vectors: some for each bit of its bitmap,
 * and some for each pair of conditions, as a chain of && needs.
 */
enum { SPARE_STEPS = 1 << 22, STEPS_FOR_BIT = 256 };

/* Decisions are known by their position in the list plus 1, so that 0 is none. */
struct decision {
	const struct region *region;
	uint32_t next; /* the one to try after it: the next with its start, or else the outer one */
	uint32_t missing; /* how many of its conditions have not been found yet */
};

struct grouping {
	ARRAY(struct decision) decisions;
	uint32_t *holders;   /* by file id: the decision that holds its expansion */
	struct keyset slots; /* of the conditions that have a decision */
	ARRAY(const struct region *) conditions; /* by the number of the slot */
};

static uint64_t slot_of(uint32_t decision, uint32_t id)
{
	return (uint64_t)decision << 32 | id;
}

static struct decision *decision_at(const struct grouping *g, uint32_t number)
{
	return &g->decisions.items[number - 1];
}

static bool precedes(struct position a, struct position b)
{
	return a.line != b.line ? a.line < b.line : a.column < b.column;
}

/* A decision of another file id is only met if it holds the expansion that `r` is in. */
static bool holds(const struct region *decision, const struct region *r)
{
	return decision->file_id != r->file_id ||
	       (!precedes(r->start, decision->start) && !precedes(decision->end, r->end));
}

static bool is_over(const struct decision *d, const struct region *r)
{
	return !d->missing ||
	       (d->region->file_id == r->file_id && precedes(d->region->end, r->start));
}

static bool has_free_slot(const struct grouping *g, uint32_t number, const struct region *r)
{
	return r->kind != REGION_CONDITION ||
	       (r->condition.id <= decision_at(g, number)->region->decision.conditions &&
		keyset_find(&g->slots, slot_of(number, r->condition.id)) == NO_KEY);
}

/*
 * Give an expansion or a condition to the first decision from `number` outwards that can take it.
 * Returns false if there are too many to try.
 */
static bool place(struct grouping *g, uint32_t number, const struct region *r)
{
	for (size_t tried = 0; number; number = decision_at(g, number)->next) {
		struct decision *d = decision_at(g, number);

		if (++tried > DEEPEST_NESTING)
			return false;
		if (!d->missing || !holds(d->region, r) || !has_free_slot(g, number, r))
			continue;
		if (r->kind == REGION_EXPANSION) {
			g->holders[r->expanded_id] = number;
		} else {
			keyset_add(&g->slots, slot_of(number, r->condition.id));
			ARRAY_PUSH(g->conditions, r);
			d->missing--;
		}
		break;
	}
	return true;
}

/* Returns the decision that is then the first to try. */
static uint32_t add_decision(struct grouping *g, uint32_t innermost, const struct region *r)
{
	uint32_t number = (uint32_t)g->decisions.count + 1;

	ARRAY_PUSH(g->decisions, (struct decision){ r, innermost, r->decision.conditions });
	struct decision *last = innermost ? decision_at(g, number - 1) : NULL;

	if (!last || last->region + 1 != r || last->region->file_id != r->file_id ||
	    precedes(last->region->start, r->start))
		return number;
	decision_at(g, number)->next = last->next;
	last->next = number;
	return innermost;
}

static const char *group_conditions(struct grouping *g, const struct function_mapping *function)
{
	uint32_t innermost = 0;

	for (uint32_t i = 0; i < function->region_count; i++) {
		const struct region *r = &function->regions[i];

		if (i > 0 && r->file_id != r[-1].file_id)
			innermost = g->holders[r->file_id];
		while (innermost && is_over(decision_at(g, innermost), r))
			innermost = decision_at(g, innermost)->next;
		if (r->kind == REGION_DECISION)
			innermost = add_decision(g, innermost, r);
		else if ((r->kind == REGION_EXPANSION || r->kind == REGION_CONDITION) &&
			 !place(g, innermost, r))
			return "MC/DC decisions are nested too deeply";
	}
	return NULL;
}

static const char *add_results(const struct grouping *g, uint32_t number,
			       struct test_vectors *vectors, condition_results *results)
{
	const struct region *decision = decision_at(g, number)->region;
	uint32_t count = decision->decision.conditions;

	for (uint32_t id = 1; id <= count; id++) {
		const struct region *r =
			g->conditions.items[keyset_find(&g->slots, slot_of(number, id))];
		bool is_folded =
			tag_of(r->counter) == TAG_ZERO || tag_of(r->false_counter) == TAG_ZERO;

		ARRAY_PUSH(*results,
			   (struct condition_result){ decision, r, id, is_folded, false });
	}
	vectors->steps_left += (uint64_t)count * count;
	return decision_evaluate(&results->items[results->count - count], vectors);
}

const char *mcdc_evaluate(const struct function_mapping *function, struct bytes bitmap,
			  bool in_bytes, condition_results *results)
{
	struct test_vectors vectors = { bitmap, in_bytes,
					SPARE_STEPS + (uint64_t)bitmap.len * 8 * STEPS_FOR_BIT };
	struct grouping g = { .holders = allocate_zeroed(function->path_count, sizeof *g.holders) };
	const char *fault = group_conditions(&g, function);

	/* Like llvm-cov, pass over a decision of which the compiler left some conditions out. */
	for (uint32_t number = 1; number <= g.decisions.count && !fault; number++)
		if (!decision_at(&g, number)->missing)
			fault = add_results(&g, number, &vectors, results);
	free(g.decisions.items);
	free(g.holders);
	keyset_free(&g.slots);
	free(g.conditions.items);
	return fault;
}
