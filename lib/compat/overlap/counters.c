/* Each function of the test profile, in the order of its file, is looked up in the base. */
#include "compat/overlap/counters.h"

#include "compat/advice.h"
#include "compat/overlap/counter_score.h"
#include "compat/show/counters_walk.h"
#include "driver/slices.h"
#include "model/counter_batch.h"

struct side {
	struct counter_walk walk;
	bool cs;
	ARRAY(struct function_counts) functions;
	double totals[MEASURES];
	struct arena arena;
};

static void keep(struct side *side, struct function_counts function, uint32_t flags)
{
	function.name = arena_keep(&side->arena, function.name);
	function.counters =
		arena_copy(&side->arena, function.counters, function.length * sizeof(uint64_t));
	function.values = arena_copy(&side->arena, function.values,
				     function.value_count * sizeof(struct value));
	if (!(flags & FLAG_IR) || hash_is_cs(function.hash) == side->cs)
		for (int measure = 0; measure < MEASURES; measure++)
			side->totals[measure] += measure_sum(&function, measure);
	ARRAY_PUSH(side->functions, function);
}

static void keep_function(struct counter_walk *walk, struct bytes name,
			  const struct output_func *stored)
{
	struct function_counts function = { .name = name,
					    .hash = stored->hash,
					    .counters = (uint64_t *)stored->array->counters,
					    .length = stored->array->length,
					    .values = (struct value *)stored->values.values,
					    .value_count = stored->values.count };

	memcpy(function.sites, stored->values.sites, sizeof function.sites);
	keep((struct side *)walk, function, walk->flags);
}

struct keeper {
	struct sink sink;
	struct side *side;
};

static int keep_batch(struct sink *sink, const struct counter_batch *batch, struct report *report)
{
	(void)report;
	for (const struct func_counts *f = batch->funcs; f < batch->funcs + batch->count; f++) {
		struct function_counts function = { .name = f->name.text,
						    .name_hash = f->name.hash,
						    .hash = f->hash,
						    .counters = f->counters,
						    .length = f->counter_count,
						    .values = f->values,
						    .value_count = f->value_count };

		memcpy(function.sites, f->traits.sites, sizeof function.sites);
		keep(((struct keeper *)sink)->side, function, f->traits.flags);
	}
	return 0;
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
	sort_values_by_key(all.items, all.count);
	sum->values = arena_allocate(arena, all.count * sizeof *all.items);
	for (size_t i = 0; i < all.count; i++) {
		if (i && compare_value_keys(&all.items[i - 1], &all.items[i]) == 0)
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
		functions[i].id = name_table_add(
			names, &(struct name){ functions[i].name, functions[i].name_hash });
	/* An indexed file is in this order already. */
	for (size_t i = 1; i < count; i++) {
		if (compare_functions(&functions[i - 1], &functions[i]) > 0) {
			ARRAY_SORT(base->functions, compare_functions);
			break;
		}
	}
	base->functions.count = 0;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && compare_functions(&functions[first], &functions[end]) == 0)
			end++;
		add_copies(&functions[first], &functions[end], &base->arena);
		functions[base->functions.count++] = functions[first];
	}
}

static void put_function(struct buffer *out, const struct function_counts *base,
			 const struct function_counts *test)
{
	struct evidence score = { .entries[COMMON] = test->length };

	for (int measure = 0; measure < MEASURES; measure++) {
		score.sums[measure][BASE] = measure_sum(base, measure);
		score.sums[measure][TEST] = measure_sum(test, measure);
	}
	add_common(&score, base, test);
	put_string(out, "Function level:\n  Function: ");
	put_shown(out, test->name);
	put_string(out, " (Hash=");
	put_decimal(out, test->hash);
	put_string(out, ")\n");
	put_score(out, &score, 1, "edge counters");
	free(score.terms.items);
}

static bool wants_details(const struct overlap_request *request,
			  const struct function_counts *function)
{
	for (size_t i = 0; i < function->length; i++)
		if (function->counters[i] >= request->value_cutoff)
			return true;
	return name_is_requested(request, function->name);
}

/* Returns the function of the base that it was compared with, or null. */
static const struct function_counts *score_function(struct evidence *program,
						    const struct side *base,
						    const struct function_counts *function)
{
	if (function->id == NO_NAME) {
		add_unpaired(program, UNIQUE, function);
		return NULL;
	}
	if (measure_sum(function, EDGES) == 0) {
		program->entries[COMMON]++;
		return NULL;
	}
	const struct function_counts *partner =
		bsearch(function, base->functions.items, base->functions.count, sizeof *function,
			compare_functions);

	if (!partner || memcmp(partner->sites, function->sites, sizeof partner->sites) != 0) {
		add_unpaired(program, MISMATCHED, function);
		return NULL;
	}
	/* The unknown targets of a site are paired as they come. */
	number_unknown_targets(function->values, function->value_count);
	sort_values_by_key(function->values, function->value_count);
	add_common(program, partner, function);
	program->entries[COMMON]++;
	return partner;
}

/* Details go to `out`. Without that, returns false if any are wanted. */
static bool score_sides(struct evidence *program, const struct overlap_request *request,
			struct side sides[SIDES], struct output *out)
{
	struct name_table names = { .borrows_texts = true };
	bool lacks_details = false;

	for (int measure = 0; measure < MEASURES; measure++)
		for (int side = 0; side < SIDES; side++)
			program->sums[measure][side] += sides[side].totals[measure];
	add_up_base(&sides[BASE], &names);
	for (size_t i = 0; i < sides[TEST].functions.count; i++) {
		struct function_counts *function = &sides[TEST].functions.items[i];

		function->id = name_table_find(
			&names, &(struct name){ function->name, function->name_hash });
		const struct function_counts *partner =
			score_function(program, &sides[BASE], function);

		if (!partner || !wants_details(request, function))
			continue;
		lacks_details = !out;
		if (!out)
			break;
		put_function(&out->buffer, partner, function);
		output_drain(out);
	}
	name_table_free(&names);
	return !lacks_details;
}

static void put_report(struct output *out, const struct overlap_request *request,
		       struct side sides[SIDES])
{
	struct evidence program = { 0 };

	score_sides(&program, request, sides, out);
	put_overlap_heading(&out->buffer, request);
	put_score(&out->buffer, &program, 1, "functions");
	free(program.terms.items);
}

static void free_sides(struct side sides[SIDES])
{
	for (int i = 0; i < SIDES; i++) {
		counter_walk_free(&sides[i].walk);
		free(sides[i].functions.items);
		arena_free(&sides[i].arena);
	}
}

struct sliced_program {
	const struct overlap_request *request;
	struct evidence groups[SLICE_GROUPS];
};

static bool score_slice(struct slice *slice, size_t group, void *context)
{
	struct sliced_program *program = context;
	struct side sides[SIDES] = { { .cs = program->request->cs },
				     { .cs = program->request->cs } };
	struct keeper keeper = {
		.sink = { .put_counters = keep_batch, .resolves_hashes = true, .as_stored = true }
	};
	bool is_scored = true;

	for (size_t i = 0; i < SIDES && is_scored; i++) {
		keeper.side = &sides[i];
		is_scored = slice_read(slice, i, &keeper.sink);
	}
	is_scored =
		is_scored && score_sides(&program->groups[group], program->request, sides, NULL);
	free_sides(sides);
	return is_scored;
}

/* Returns false, having printed nothing, if there is more to say than the program's figures. */
static bool put_report_from_slices(struct cli *cli, const struct overlap_request *request)
{
	struct sliced_program program = { .request = request };
	bool is_whole = !request->function &&
			read_in_slices(request->paths, SIDES, cli->inputs.options.threads,
				       score_slice, &program);

	for (int side = 0; side < SIDES; side++) {
		for (int measure = 0; measure < MEASURES; measure++) {
			double sum = 0;

			for (size_t i = 0; i < SLICE_GROUPS; i++)
				sum += program.groups[i].sums[measure][side];
			/* The last digits of a larger sum depend on the order of its terms. */
			is_whole &= sum < 0x1p53 && (sum > 0 || measure != EDGES);
		}
	}
	if (is_whole) {
		put_overlap_heading(&cli->output.buffer, request);
		put_score(&cli->output.buffer, program.groups, SLICE_GROUPS, "functions");
	}
	for (size_t i = 0; i < SLICE_GROUPS; i++)
		free(program.groups[i].terms.items);
	return is_whole;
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

	if (put_report_from_slices(cli, request))
		return 0;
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
	free_sides(sides);
	return status;
}
