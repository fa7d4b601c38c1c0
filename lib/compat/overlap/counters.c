/* Each function of the test profile, in the order of its file, is looked up in the base. */
#include "compat/overlap/counters.h"
#include "compat/advice.h"

#include "compat/show/counters_walk.h"
#include "ops/similarity.h"

/* What is scored apart: each kind of value, and the counters. */
enum { EDGES = VALUE_KINDS, MEASURES };

/* The arrays are in the arena of its side, and never null. */
struct function_counts {
	struct bytes name;
	name_id id; /* among the names of the base, or NO_NAME */
	uint64_t hash;
	uint64_t *counters;
	size_t length;
	uint16_t sites[VALUE_KINDS];
	struct value *values;
	size_t value_count;
};

struct side {
	struct counter_walk walk;
	bool cs;
	ARRAY(struct function_counts) functions;
	double totals[MEASURES];
	struct arena arena;
};

struct tally {
	size_t entries; /* functions of a program, or counters of a function */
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

/* The sum wraps, as LLVM's does. */
static double sum_of(const struct function_counts *function, int measure)
{
	uint64_t sum = 0;

	for (size_t i = 0; measure == EDGES && i < function->length; i++)
		sum += function->counters[i];
	for (size_t i = 0; i < function->value_count; i++)
		sum += function->values[i].kind == measure ? function->values[i].count : 0;
	return (double)sum;
}

static void keep_function(struct counter_walk *walk, struct bytes name,
			  const struct output_func *stored)
{
	struct side *side = (struct side *)walk;
	struct function_counts function = {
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

static int read_opened_side(struct side *side, struct profile_file *file)
{
	const struct format *format = file->format;

	if (format != &raw_format && format != &indexed_format && format != &proftext_format)
		return damage_in_file(
			&file->in,
			format == &empty_format
				? "the file is empty"
				: "not one of LLVM's counter profiles; samples need --sample, and prof-diff takes any kind");
	return counter_walk_start(&side->walk, file) < 0 ? -1 : counter_walk_run(&side->walk, file);
}

static int read_side(struct cli *cli, struct side *side, const char *path)
{
	struct profile_file file = { 0 };
	int status = profile_file_open(&file, path, DAMAGED_FAIL, &cli->report) < 0
			     ? -1
			     : read_opened_side(side, &file);

	profile_file_close(&file);
	profile_file_free(&file);
	return status;
}

static int compare_functions(const void *left, const void *right)
{
	const struct function_counts *a = left;
	const struct function_counts *b = right;

	if (a->id != b->id)
		return COMPARE(a->id, b->id);
	return a->hash != b->hash ? COMPARE(a->hash, b->hash) : COMPARE(a->length, b->length);
}

/* Add copies of a function to the first, whose values then are distinct and in order. */
static void add_copies(struct function_counts *sum, const struct function_counts *end,
		       struct arena *arena)
{
	value_list all = { 0 };
	size_t kept = 0;

	for (const struct function_counts *copy = sum; copy < end; copy++) {
		for (size_t i = 0; copy != sum && i < sum->length; i++)
			sum->counters[i] = saturating_add(sum->counters[i], copy->counters[i]);
		for (int kind = 0; kind < VALUE_KINDS; kind++)
			sum->sites[kind] = (uint16_t)max_u64(sum->sites[kind], copy->sites[kind]);
		rank_unknown_targets(copy->values, copy->value_count);
		ARRAY_APPEND(all, copy->values, copy->value_count);
	}
	ARRAY_SORT(all, compare_values);
	sum->values = arena_allocate(arena, all.count * sizeof *all.items);
	for (size_t i = 0; i < all.count; i++) {
		if (i && compare_values(&all.items[i - 1], &all.items[i]) == 0)
			sum->values[kept - 1].count =
				saturating_add(sum->values[kept - 1].count, all.items[i].count);
		else
			sum->values[kept++] = all.items[i];
	}
	sum->value_count = kept;
	free(all.items);
}

/* Sort the base and leave each function in it once. A raw file can have several copies. */
static void add_up_base(struct side *base, struct name_table *names)
{
	struct function_counts *functions = base->functions.items;
	size_t count = base->functions.count;

	for (size_t i = 0; i < count; i++)
		functions[i].id =
			name_table_add(names, &(struct name){ .text = functions[i].name });
	ARRAY_SORT(base->functions, compare_functions);
	base->functions.count = 0;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && compare_functions(&functions[first], &functions[end]) == 0)
			end++;
		add_copies(&functions[first], &functions[end], &base->arena);
		functions[base->functions.count++] = functions[first];
	}
}

static void add_common(struct score *score, const struct function_counts *base,
		       const struct function_counts *test)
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
			 const struct function_counts *function)
{
	tally->entries++;
	for (int measure = 0; measure < MEASURES; measure++)
		if (score->sums[measure][TEST] > 0)
			tally->shares[measure] +=
				sum_of(function, measure) / score->sums[measure][TEST];
}

static void put_measure(struct buffer *out, const struct score *score, int measure)
{
	static const char *const words[MEASURES] = { [VALUE_ICALL] = "IndirectCall",
						     [VALUE_MEMOP] = "MemOP",
						     [VALUE_VTABLE] = "VTable",
						     [EDGES] = "Edge" };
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

static void put_function(struct buffer *out, const struct function_counts *base,
			 const struct function_counts *test)
{
	struct score score = { .common.entries = test->length };

	for (int measure = 0; measure < MEASURES; measure++) {
		score.sums[measure][BASE] = sum_of(base, measure);
		score.sums[measure][TEST] = sum_of(test, measure);
	}
	add_common(&score, base, test);
	put_string(out, "Function level:\n  Function: ");
	put_shown(out, test->name);
	put_string(out, " (Hash=");
	put_decimal(out, test->hash);
	put_string(out, ")\n");
	put_score(out, &score, "edge counters");
}

static bool wants_details(const struct overlap_request *request,
			  const struct function_counts *function)
{
	for (size_t i = 0; i < function->length; i++)
		if (function->counters[i] >= request->value_cutoff)
			return true;
	return name_is_requested(request, function->name);
}

static void score_function(struct output *out, const struct overlap_request *request,
			   struct score *program, const struct side *base,
			   const struct function_counts *function)
{
	const struct function_counts *partner =
		bsearch(function, base->functions.items, base->functions.count, sizeof *function,
			compare_functions);

	if (function->id == NO_NAME) {
		add_unpaired(&program->unique, program, function);
	} else if (sum_of(function, EDGES) == 0) {
		program->common.entries++;
	} else if (!partner ||
		   memcmp(partner->sites, function->sites, sizeof partner->sites) != 0) {
		add_unpaired(&program->mismatched, program, function);
	} else {
		/* The unknown targets of a site are paired as they come. */
		number_unknown_targets(function->values, function->value_count);
		qsort(function->values, function->value_count, sizeof(struct value),
		      compare_values);
		add_common(program, partner, function);
		program->common.entries++;
		if (wants_details(request, function))
			put_function(&out->buffer, partner, function);
		output_drain(out);
	}
}

static void put_report(struct output *out, const struct overlap_request *request,
		       struct side sides[SIDES])
{
	struct name_table names = { 0 };
	struct score program = { 0 };

	for (int measure = 0; measure < MEASURES; measure++)
		for (int side = 0; side < SIDES; side++)
			program.sums[measure][side] = sides[side].totals[measure];
	add_up_base(&sides[BASE], &names);
	for (size_t i = 0; i < sides[TEST].functions.count; i++) {
		struct function_counts *function = &sides[TEST].functions.items[i];

		function->id = name_table_find(&names, &(struct name){ .text = function->name });
		score_function(out, request, &program, &sides[BASE], function);
	}
	name_table_free(&names);
	put_overlap_heading(&out->buffer, request);
	put_score(&out->buffer, &program, "functions");
}

static bool has_requested(const struct overlap_request *request, const struct side *side)
{
	for (size_t i = 0; i < side->functions.count; i++)
		if (name_is_requested(request, side->functions.items[i].name))
			return true;
	return false;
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
	if (status == 0)
		note_unless_matched(request->function, has_requested(request, &sides[TEST]),
				    &cli->report);
	if (status == 0 && has_counts)
		put_report(&cli->output, request, sides);
	for (int i = 0; i < SIDES; i++) {
		counter_walk_free(&sides[i].walk);
		free(sides[i].functions.items);
		arena_free(&sides[i].arena);
	}
	return status;
}
