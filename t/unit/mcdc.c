/* mcdc_evaluate against the definition of an independence pair, tried on every pair of vectors. */
#include <stdio.h>

#include "coverage/mcdc.h"
#include "random.h"

enum { MOST = 9, LONG_CHAIN = INT16_MAX };

static struct region regions[1 + LONG_CHAIN];
static uint16_t count;

static uint16_t add_condition(void)
{
	count++;
	regions[count] = (struct region){ .kind = REGION_CONDITION,
					  .counter = TAG_COUNTER,
					  .false_counter = TAG_COUNTER,
					  .condition.id = count };
	return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): to a depth of MOST */
static void make_formula(uint16_t id, uint32_t size, uint16_t if_false, uint16_t if_true)
{
	if (size == 1) {
		regions[id].condition.next[false] = if_false;
		regions[id].condition.next[true] = if_true;
		return;
	}
	uint32_t left_size = 1 + next_random() % (size - 1);
	uint16_t right = add_condition();
	bool is_and = next_random() % 2;

	make_formula(id, left_size, is_and ? if_false : right, is_and ? right : if_true);
	make_formula(right, size - left_size, if_false, if_true);
}

/* One edge of each condition leads to the next, and the other anywhere later. */
static void make_graph(uint32_t size)
{
	for (uint32_t id = 1; id < size; id++) {
		bool value = next_random() % 2;
		uint32_t other = id + 1 + next_random() % (size - id + 1);

		regions[id].condition.next[value] = add_condition();
		regions[id].condition.next[!value] = (uint16_t)(other > size ? 0 : other);
	}
}

static const char *evaluate(struct bytes bitmap, bool in_bytes, uint32_t index,
			    condition_results *results)
{
	struct function_mapping function = { .regions = regions,
					     .region_count = 1u + count,
					     .path_count = 1 };

	regions[0] = (struct region){ .kind = REGION_DECISION, .decision = { index, count } };
	results->count = 0;
	return mcdc_evaluate(&function, bitmap, in_bytes, results);
}

/* Sets of conditions. */
struct vector {
	uint32_t evaluated, true_ones;
	bool outcome;
};

static struct vector run(uint32_t values)
{
	struct vector v = { 0 };

	for (uint32_t id = 1; id; id = regions[id].condition.next[v.outcome]) {
		v.outcome = values >> (id - 1) & 1;
		v.evaluated |= 1u << (id - 1);
	}
	v.true_ones = values & v.evaluated;
	return v;
}

static bool agrees_with_definition(condition_results *results)
{
	struct vector ran[32];
	size_t runs = 1 + next_random() % COUNT_OF(ran);
	unsigned char bitmap[(1 << MOST) / 8] = { 0 };
	uint32_t covered = 0;

	for (size_t i = 0; i < runs; i++) {
		ran[i] = run(next_random());
		bitmap[ran[i].true_ones / 8] |= (unsigned char)(1 << ran[i].true_ones % 8);
		for (size_t j = 0; j < i; j++) {
			uint32_t differing = (ran[i].true_ones ^ ran[j].true_ones) &
					     ran[i].evaluated & ran[j].evaluated;

			if (ran[i].outcome != ran[j].outcome && !(differing & (differing - 1)))
				covered |= differing;
		}
	}
	if (evaluate(bytes_of(bitmap, sizeof bitmap), true, 0, results) || results->count != count)
		return false;
	for (size_t i = 0; i < count; i++)
		if (results->items[i].is_covered != (covered >> i & 1))
			return false;
	return true;
}

/* Of a && b && ..., vector i has condition i + 1 false, and the last has none. */
static void check_long_chain(condition_results *results)
{
	static unsigned char bitmap[(LONG_CHAIN + 1) / 8];
	struct bytes bits = bytes_of(bitmap, sizeof bitmap);

	count = 0;
	for (uint32_t id = add_condition(); id < LONG_CHAIN; id++)
		regions[id].condition.next[true] = add_condition();
	bitmap[1000] = 1;
	bitmap[sizeof bitmap - 1] = 0x80;
	if (evaluate(bits, false, LONG_CHAIN + 1, results) || results->count != LONG_CHAIN)
		puts("the longest decision is refused");
	for (size_t i = 0; i < results->count; i++)
		if (results->items[i].is_covered != (i == 8000))
			printf("condition %zu of the longest decision is wrong\n", i + 1);
	if (!evaluate(bits, false, LONG_CHAIN, results) ||
	    !evaluate(bits, false, LONG_CHAIN + 2, results) || !evaluate(bits, true, 0, results))
		puts("bits outside the bitmap are taken");
	regions[9].condition.next[false] = 3;
	if (!evaluate(bits, false, LONG_CHAIN + 1, results))
		puts("a cycle is taken");
	for (size_t id = 1; id < LONG_CHAIN; id++)
		regions[id].condition.next[false] = regions[id].condition.next[true];
	if (!evaluate(bits, false, LONG_CHAIN + 1, results))
		puts("more vectors than can be numbered are taken");
}

int main(void)
{
	condition_results results = { 0 };

	for (int i = 0; i < 40000; i++) {
		uint32_t size = 1 + next_random() % MOST;

		count = 0;
		add_condition();
		if (i % 2)
			make_formula(1, size, 0, 0);
		else
			make_graph(size);
		if (!agrees_with_definition(&results))
			printf("decision %d is wrong\n", i);
	}
	check_long_chain(&results);
	free(results.items);
	return 0;
}
