/*
 * A condition is covered by two vectors with different outcomes that, of the conditions both
 * evaluated, differ in it alone. So they take one path to it, part there, and never meet again.
 */
#include "coverage/decision.h"

#include "base/number.h"
#include "coverage/decision_graph.h"

#define SHORT_BITMAP "the profile's MC/DC bitmap is too short for a decision"
#define TOO_MUCH_WORK "too many MC/DC test vectors ran"

struct search {
	struct decision_graph graph;
	struct condition_result *conditions;
	struct test_vectors *vectors;
	/* Of a formula: a bit for each path to a condition and each value, if that was decisive. */
	unsigned char *decisive;
	ARRAY(uint32_t) ran[2]; /* of any other graph: the vectors, by outcome */
};

static bool bit_is_set(const unsigned char *bits, uint64_t bit)
{
	return bits[bit / 8] >> bit % 8 & 1;
}

static bool spend(struct search *s, uint64_t steps)
{
	s->vectors->steps_left -= min_u64(steps, s->vectors->steps_left);
	return s->vectors->steps_left > 0;
}

static struct step last_step(const struct search *s, uint32_t vector)
{
	return step_back(&s->graph, (struct step){ .path = vector });
}

/* Returns false if it was known. */
static bool mark_decisive(struct search *s, struct step step)
{
	uint64_t bit =
		2 * (uint64_t)(s->graph.nodes[step.node].first_path + step.path) + step.value;

	if (bit_is_set(s->decisive, bit))
		return false;
	s->decisive[bit / 8] |= (unsigned char)(1 << bit % 8);
	if (bit_is_set(s->decisive, bit ^ 1))
		s->conditions[step.node - 1].is_covered = true;
	return true;
}

/*
 * In a formula, a vector alone tells which of its conditions are decisive: not masked by a later
 * operand. Any two vectors that part at a condition that is decisive in both are a pair. The last
 * condition is decisive, and an earlier one is unless the chain of the opposite outcome leads from
 * it to the next that is.
 */
static void walk_formula(struct search *s, uint32_t vector)
{
	struct step step = last_step(s, vector);
	struct step later = step;
	uint64_t steps = 1;

	for (bool is_new = mark_decisive(s, step); is_new && step.node != 1; steps++) {
		step = step_back(&s->graph, step);
		if (!is_on_chain(&s->graph, step.node, later.node, !later.value)) {
			is_new = mark_decisive(s, step);
			later = step;
		}
	}
	spend(s, steps);
}

static void add_vector(struct search *s, uint32_t vector)
{
	if (s->graph.is_formula) {
		walk_formula(s, vector);
	} else {
		bool outcome = last_step(s, vector).value;

		ARRAY_PUSH(s->ran[outcome], vector);
	}
}

/* `values` has, for each condition of the other vector, 1 + its value, and otherwise 0. */
static void compare_vector(struct search *s, const unsigned char *values, uint32_t vector)
{
	uint32_t differences = 0;
	uint32_t differing = 0;

	for (struct step step = { .path = vector }; step.node != 1;) {
		step = step_back(&s->graph, step);
		if (values[step.node] == 1 + !step.value) {
			differences++;
			differing = step.node;
		}
	}
	if (differences == 1)
		s->conditions[differing - 1].is_covered = true;
}

static const char *compare_all_pairs(struct search *s)
{
	uint64_t pairs = (uint64_t)s->ran[false].count * s->ran[true].count;

	if (pairs == 0)
		return NULL;
	if (!spend(s, saturating_multiply(pairs, s->graph.count)))
		return TOO_MUCH_WORK;
	unsigned char *values = allocate(s->graph.count + 1, 1);

	for (size_t i = 0; i < s->ran[false].count; i++) {
		memset(values, 0, s->graph.count + 1);
		for (struct step step = { .path = s->ran[false].items[i] }; step.node != 1;) {
			step = step_back(&s->graph, step);
			values[step.node] = 1 + step.value;
		}
		for (size_t j = 0; j < s->ran[true].count; j++)
			compare_vector(s, values, s->ran[true].items[j]);
	}
	free(values);
	return NULL;
}

/* The index is where the decision's bits end, and a vector's number is its bit. */
static void find_in_bits(struct search *s, uint64_t index)
{
	const unsigned char *bitmap = s->vectors->bitmap.data;
	uint64_t first = index - s->graph.nodes[0].width;

	for (uint64_t bit = first; bit < index && s->vectors->steps_left; bit++)
		if (!bitmap[bit / 8])
			bit |= 7;
		else if (bit_is_set(bitmap, bit))
			add_vector(s, (uint32_t)(bit - first));
}

/* The index is the decision's first byte, and a vector's values spell its bit. */
static void find_in_bytes(struct search *s, uint64_t index)
{
	for (uint32_t vector = 0; vector < s->graph.nodes[0].width && spend(s, s->graph.count);
	     vector++) {
		uint64_t bit = 0;

		for (struct step step = { .path = vector }; step.node != 1;) {
			step = step_back(&s->graph, step);
			bit |= (uint64_t)step.value << (step.node - 1);
		}
		if (bit_is_set(s->vectors->bitmap.data + index, bit))
			add_vector(s, vector);
	}
}

static const char *search_bitmap(struct search *s)
{
	uint64_t index = s->conditions->decision->decision.bitmap_index;
	uint64_t bits = 8 * (uint64_t)s->vectors->bitmap.len;
	uint32_t total = s->graph.nodes[0].width;
	uint32_t count = s->graph.count;

	if (s->vectors->in_bytes ? count > 32 || 8 * index + ((uint64_t)1 << count) > bits
				 : index > bits || index < total)
		return SHORT_BITMAP;
	if (!spend(s, total / 8))
		return TOO_MUCH_WORK;
	/* The paths to conditions are the forks of a tree whose leaves are the vectors. */
	s->decisive = allocate_zeroed(total / 4 + 1, 1);
	if (s->vectors->in_bytes)
		find_in_bytes(s, index);
	else
		find_in_bits(s, index);
	return s->vectors->steps_left ? compare_all_pairs(s) : TOO_MUCH_WORK;
}

const char *decision_evaluate(struct condition_result *conditions, struct test_vectors *vectors)
{
	struct search s = { .conditions = conditions, .vectors = vectors };
	const char *fault = decision_graph_build(&s.graph, conditions);

	if (!vectors->bitmap.len)
		fault = NULL;
	else if (!fault)
		fault = search_bitmap(&s);
	decision_graph_free(&s.graph);
	free(s.decisive);
	free(s.ran[false].items);
	free(s.ran[true].items);
	return fault;
}
