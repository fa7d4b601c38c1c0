/* Each function of the test profile, in the order of its file, is looked up in the base. */
#include "compat/overlap/counters.h"

#include "compat/show/counters_walk.h"
#include "ops/similarity.h"

/* What is scored apart: each kind of value, and the counters. */
enum { EDGES = VALUE_KINDS, MEASURES };

struct counted {
	struct bytes name;
	uint64_t hash;
	const uint64_t *counters;
	size_t length;
	uint16_t sites[VALUE_KINDS];
	struct value *values; /* by compare_values */
	size_t value_count;
};

struct side {
	struct counter_walk walk;
	bool cs;
	ARRAY(struct counted) functions;
	double totals[MEASURES];
	struct arena arena;
};

struct tally {
	size_t entries;
	double shares[MEASURES];
};

/* Of the whole program or of one function. */
struct score {
	double sums[MEASURES][SIDES];
	struct tally common, mismatched, unique;
};

static int compare_values(const void *left, const void *right)
{
	const struct value *a = left;
	const struct value *b = right;

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->site != b->site)
		return COMPARE(a->site, b->site);
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->rank, b->rank);
}

static void order_values(struct value *values, size_t count)
{
	if (count > 1)
		qsort(values, count, sizeof *values, compare_values);
}

/* The sum wraps, as LLVM's does. */
static double sum_of(const struct counted *function, int measure)
{
	uint64_t sum = 0;

	for (size_t i = 0; measure == EDGES && i < function->length; i++)
		sum += function->counters[i];
	for (size_t i = 0; measure != EDGES && i < function->value_count; i++)
		sum += function->values[i].kind == measure ? function->values[i].count : 0;
	return (double)sum;
}

static void keep_function(struct counter_walk *walk, struct bytes name,
			  const struct output_func *stored)
{
	struct side *side = (struct side *)walk;
	struct counted function = {
		.name = arena_keep(&side->arena, name),
		.hash = stored->hash,
		.counters = arena_copy(&side->arena, stored->array->counters,
				       stored->array->length * sizeof(uint64_t)),
		.length = stored->array->length,
		.values = arena_copy(&side->arena, stored->values.values,
				     stored->values.count * sizeof(struct value)),
		.value_count = stored->values.count,
	};
	bool is_cs = hash_is_cs(function.hash);

	memcpy(function.sites, stored->values.sites, sizeof function.sites);
	for (int measure = 0; measure < MEASURES; measure++)
		if (!(walk->flags & FLAG_IR) || is_cs == side->cs)
			side->totals[measure] += sum_of(&function, measure);
	ARRAY_PUSH(side->functions, function);
}

static int read_opened_side(struct cli *cli, struct side *side, struct input *in)
{
	enum format format;

	if (detect_format(in, &format) < 0)
		return -1;
	if (format != FORMAT_RAW && format != FORMAT_INDEXED && format != FORMAT_PROFTEXT)
		return damage_in_file(
			in,
			format == FORMAT_EMPTY
				? "the file is empty"
				: "not one of LLVM's counter profiles; samples need --sample, and prof-diff takes any kind");
	in->verbatim = true;
	return counter_walk_start(&side->walk, in, format) < 0
		       ? -1
		       : counter_walk_run(&side->walk, &cli->inputs, in, format);
}

static int read_side(struct cli *cli, struct side *side, const char *path)
{
	struct input in = { 0 };
	int status = input_open(&in, path, &cli->report);

	if (status == 0) {
		status = read_opened_side(cli, side, &in);
		input_close(&in);
	}
	input_free(&in);
	return status;
}

/* The base is added up, since a raw file can have a function more than once. */
struct base {
	struct name_table names;
	struct counter_store store;
	value_list values; /* of the latest function found */
};

static void add_to_base(struct base *base, const struct counted *function)
{
	struct name name = name_of(function->name);
	struct func *func =
		counters_func(&base->store, name_table_add(&base->names, &name), function->hash);
	struct func_traits traits = { 0 };

	memcpy(traits.sites, function->sites, sizeof traits.sites);
	struct counter_array *array = counters_array(&base->store, func, &traits, function->length);

	for (size_t i = 0; i < function->length; i++)
		array->counters[i] = saturating_add(array->counters[i], function->counters[i]);
	rank_unknown_targets(function->values, function->value_count);
	for (size_t i = 0; i < function->value_count; i++)
		counters_add_value(&base->store, func, &function->values[i]);
}

/* Among the functions of one name, find that with the same hash, counters and sites. */
static bool find_partner(struct base *base, const struct func *func, const struct counted *function,
			 struct counted *partner)
{
	while (func && func->hash != function->hash)
		func = func->next;
	const struct counter_array *array = func ? func->arrays : NULL;

	while (array && array->length != function->length)
		array = array->longer;
	if (!array || memcmp(array->traits.sites, function->sites, sizeof function->sites) != 0)
		return false;
	base->values.count = 0;
	if (func->extras)
		ARRAY_APPEND(base->values, func->extras->values, func->extras->value_count);
	order_values(base->values.items, base->values.count);
	*partner = *function;
	partner->counters = array->counters;
	partner->values = base->values.items;
	partner->value_count = base->values.count;
	return true;
}

static void add_common(struct score *score, const struct counted *base, const struct counted *test)
{
	double edges = 0;

	for (size_t i = 0; i < test->length; i++)
		edges += common_share(base->counters[i], test->counters[i], score->sums[EDGES]);
	score->common.shares[EDGES] += edges;
	for (size_t b = 0, t = 0; b < base->value_count && t < test->value_count;) {
		const struct value *value = &test->values[t];
		int order = compare_values(&base->values[b], value);

		if (order == 0)
			score->common.shares[value->kind] += common_share(
				base->values[b].count, value->count, score->sums[value->kind]);
		b += order <= 0;
		t += order >= 0;
	}
}

static void add_unpaired(struct tally *tally, const struct score *score,
			 const struct counted *function)
{
	tally->entries++;
	for (int measure = 0; measure < MEASURES; measure++)
		if (score->sums[measure][TEST] > 0)
			tally->shares[measure] +=
				sum_of(function, measure) / score->sums[measure][TEST];
}

static void put_measure(struct buffer *out, const struct score *score, int measure)
{
	static const char *const words[MEASURES] = { "IndirectCall", "MemOP", "VTable", "Edge" };
	const char *word = words[measure];

	put_format(out, "  %s profile overlap: %.3f%%\n", word,
		   score->common.shares[measure] * 100);
	if (score->mismatched.entries)
		put_format(out, "  Mismatched count percentage (%s): %.3f%%\n", word,
			   score->mismatched.shares[measure] * 100);
	if (score->unique.entries)
		put_format(out, "  Percentage of %s profile only in test_profile: %.3f%%\n", word,
			   score->unique.shares[measure] * 100);
	put_format(out, "  %s profile base count sum: %.0f\n", word, score->sums[measure][BASE]);
	put_format(out, "  %s profile test count sum: %.0f\n", word, score->sums[measure][TEST]);
}

static void put_score(struct buffer *out, const struct score *score, const char *entries)
{
	put_format(out, "  # of %s overlap: %zu\n", entries, score->common.entries);
	if (score->mismatched.entries)
		put_format(out, "  # of %s mismatch: %zu\n", entries, score->mismatched.entries);
	if (score->unique.entries)
		put_format(out, "  # of %s only in test_profile: %zu\n", entries,
			   score->unique.entries);
	put_measure(out, score, EDGES);
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (score->sums[kind][BASE] + score->sums[kind][TEST] > 0)
			put_measure(out, score, kind);
}

static void put_function(struct buffer *out, const struct counted *base, const struct counted *test)
{
	struct score score = { .common.entries = test->length };

	for (int measure = 0; measure < MEASURES; measure++) {
		score.sums[measure][BASE] = sum_of(base, measure);
		score.sums[measure][TEST] = sum_of(test, measure);
	}
	add_common(&score, base, test);
	put_string(out, "Function level:\n  Function: ");
	put_bytes(out, test->name);
	put_string(out, " (Hash=");
	put_decimal(out, test->hash);
	put_string(out, ")\n");
	put_score(out, &score, "edge counters");
}

static bool wants_details(const struct overlap_request *request, const struct counted *function)
{
	for (size_t i = 0; i < function->length; i++)
		if (function->counters[i] >= request->value_cutoff)
			return true;
	return name_is_requested(request, function->name);
}

static void score_function(struct output *out, const struct overlap_request *request,
			   struct score *program, struct base *base, const struct counted *function)
{
	struct name name = name_of(function->name);
	name_id id = name_table_find(&base->names, &name);
	struct counted partner;

	if (id == NO_NAME) {
		add_unpaired(&program->unique, program, function);
	} else if (sum_of(function, EDGES) == 0) {
		program->common.entries++;
	} else if (!find_partner(base, funcs_named(&base->store, id), function, &partner)) {
		add_unpaired(&program->mismatched, program, function);
	} else {
		/* The unknown targets of a site are paired as they come. */
		number_unknown_targets(function->values, function->value_count);
		order_values(function->values, function->value_count);
		add_common(program, &partner, function);
		program->common.entries++;
		if (wants_details(request, function))
			put_function(&out->buffer, &partner, function);
		output_drain(out);
	}
}

static void put_report(struct output *out, const struct overlap_request *request,
		       const struct side sides[SIDES])
{
	struct base base = { 0 };
	struct score program = { 0 };

	for (int measure = 0; measure < MEASURES; measure++)
		for (int side = 0; side < SIDES; side++)
			program.sums[measure][side] = sides[side].totals[measure];
	for (size_t i = 0; i < sides[BASE].functions.count; i++)
		add_to_base(&base, &sides[BASE].functions.items[i]);
	counters_finish(&base.store);
	for (size_t i = 0; i < sides[TEST].functions.count; i++)
		score_function(out, request, &program, &base, &sides[TEST].functions.items[i]);
	put_overlap_heading(&out->buffer, request);
	put_score(&out->buffer, &program, "functions");
	name_table_free(&base.names);
	counters_free(&base.store);
	free(base.values.items);
}

int overlap_counters(struct cli *cli, const struct overlap_request *request)
{
	struct side sides[SIDES];
	bool has_counts = true;
	int status = 0;

	for (int i = 0; i < SIDES; i++) {
		sides[i] = (struct side){ .walk = { .visit = keep_function, .wants_values = true },
					  .cs = request->cs };
		if (status == 0)
			status = read_side(cli, &sides[i], request->paths[i]);
	}
	for (int i = 0; i < SIDES && status == 0 && has_counts; i++) {
		has_counts = sides[i].totals[EDGES] > 0;
		if (!has_counts)
			report_warning(&cli->report, "%s has no %scounts to compare",
				       request->paths[i], request->cs ? "context-sensitive " : "");
	}
	if (status == 0 && has_counts)
		put_report(&cli->output, request, sides);
	for (int i = 0; i < SIDES; i++) {
		counter_walk_free(&sides[i].walk);
		free(sides[i].functions.items);
		arena_free(&sides[i].arena);
	}
	return status;
}
