#include "compat/overlap/counter_score.h"

struct score {
	double sums[MEASURES][SIDES];
	size_t entries[PAIRINGS];
	double shares[PAIRINGS][MEASURES];
};

/* The sum wraps, as LLVM's does. */
double measure_sum(const struct function_counts *function, int measure)
{
	uint64_t sum = 0;

	for (size_t i = 0; measure == EDGES && i < function->length; i++)
		sum += function->counters[i];
	for (size_t i = 0; i < function->value_count; i++)
		sum += function->values[i].kind == measure ? function->values[i].count : 0;
	return (double)sum;
}

static void add_pair(struct evidence *evidence, uint8_t measure, uint64_t base, uint64_t test)
{
	if (base && test)
		ARRAY_PUSH(evidence->terms,
			   (struct term){ { (double)base, (double)test }, COMMON, measure, false });
}

void add_common(struct evidence *evidence, const struct function_counts *base,
		const struct function_counts *test)
{
	size_t first = evidence->terms.count;

	for (size_t i = 0; i < test->length; i++)
		add_pair(evidence, EDGES, base->counters[i], test->counters[i]);
	if (first < evidence->terms.count)
		evidence->terms.items[first].starts_function = true;
	for (size_t b = 0, t = 0; b < base->value_count && t < test->value_count;) {
		const struct value *value = &test->values[t];
		int order = compare_value_keys(&base->values[b], value);

		if (order == 0)
			add_pair(evidence, value->kind, base->values[b].count, value->count);
		b += order <= 0;
		t += order >= 0;
	}
}

void add_unpaired(struct evidence *evidence, enum pairing pairing,
		  const struct function_counts *test)
{
	evidence->entries[pairing]++;
	for (int measure = 0; measure < MEASURES; measure++) {
		struct term term = { .counts[TEST] = measure_sum(test, measure),
				     .pairing = (uint8_t)pairing,
				     .measure = (uint8_t)measure };

		if (term.counts[TEST] > 0)
			ARRAY_PUSH(evidence->terms, term);
	}
}

static double share_of_term(const struct term *term, const double sums[SIDES])
{
	double shares[SIDES];

	for (int side = 0; side < SIDES; side++)
		shares[side] = sums[side] > 0 ? term->counts[side] / sums[side] : 0;
	return term->pairing == COMMON && shares[BASE] < shares[TEST] ? shares[BASE] : shares[TEST];
}

static void add_shares(struct score *score, const struct evidence *part)
{
	double edges = 0;

	for (size_t i = 0; i < part->terms.count; i++) {
		const struct term *term = &part->terms.items[i];
		double share = share_of_term(term, score->sums[term->measure]);

		if (term->starts_function) {
			score->shares[COMMON][EDGES] += edges;
			edges = 0;
		}
		if (term->pairing == COMMON && term->measure == EDGES)
			edges += share;
		else
			score->shares[term->pairing][term->measure] += share;
	}
	score->shares[COMMON][EDGES] += edges;
}

static void put_measure(struct buffer *out, const struct score *score, int measure)
{
	static const char *const words[MEASURES] = { [VALUE_ICALL] = "IndirectCall",
						     [VALUE_MEMOP] = "MemOP",
						     [VALUE_VTABLE] = "VTable",
						     [EDGES] = "Edge" };
	const char *word = words[measure];

	put_format(out, "  %s profile overlap: %.3f%%\n", word,
		   score->shares[COMMON][measure] * 100);
	if (score->entries[MISMATCHED])
		put_format(out, "  Mismatched count percentage (%s): %.3f%%\n", word,
			   score->shares[MISMATCHED][measure] * 100);
	if (score->entries[UNIQUE])
		put_format(out, "  Percentage of %s profile only in test_profile: %.3f%%\n", word,
			   score->shares[UNIQUE][measure] * 100);
	put_format(out, "  %s profile base count sum: %.0f\n", word, score->sums[measure][BASE]);
	put_format(out, "  %s profile test count sum: %.0f\n", word, score->sums[measure][TEST]);
}

static void put_figures(struct buffer *out, const struct score *score, const char *entries)
{
	put_format(out, "  # of %s overlap: %zu\n", entries, score->entries[COMMON]);
	if (score->entries[MISMATCHED])
		put_format(out, "  # of %s mismatch: %zu\n", entries, score->entries[MISMATCHED]);
	if (score->entries[UNIQUE])
		put_format(out, "  # of %s only in test_profile: %zu\n", entries,
			   score->entries[UNIQUE]);
	put_measure(out, score, EDGES);
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (score->sums[kind][BASE] + score->sums[kind][TEST] > 0)
			put_measure(out, score, kind);
}

void put_score(struct buffer *out, const struct evidence *parts, size_t count, const char *entries)
{
	struct score score = { 0 };

	for (const struct evidence *part = parts; part < parts + count; part++) {
		for (int measure = 0; measure < MEASURES; measure++)
			for (int side = 0; side < SIDES; side++)
				score.sums[measure][side] += part->sums[measure][side];
		for (int pairing = 0; pairing < PAIRINGS; pairing++)
			score.entries[pairing] += part->entries[pairing];
	}
	for (size_t i = 0; i < count; i++)
		add_shares(&score, &parts[i]);
	put_figures(out, &score, entries);
}
