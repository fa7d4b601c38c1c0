#include "coverage/loading.h"

#include <inttypes.h>

/* Each line takes memory, and a damaged region can claim billions. No real source is as long. */
enum { MOST_LINES = 1 << 24 };

void loading_init(struct loading *loading, const struct instances *instances)
{
	*loading = (struct loading){
		.instances = instances,
		.is_left_out = allocate_zeroed(instances->count + 1, sizeof *loading->is_left_out),
		.counts = allocate_zeroed(instances->region_count + 1, sizeof *loading->counts),
	};
}

void loading_free(struct loading *loading)
{
	for (size_t id = 0; loading->decisions && id < loading->instances->count; id++)
		free(loading->decisions[id].items);
	free(loading->decisions);
	free(loading->is_left_out);
	free(loading->counts);
	free(loading->ran.items);
	free(loading->mismatched.items);
	free(loading->operands.items);
}

static int compare_conditions(const void *left, const void *right)
{
	const struct condition_result *a = left;
	const struct condition_result *b = right;

	return a->decision != b->decision ? COMPARE(a->decision, b->decision)
					  : COMPARE(a->condition, b->condition);
}

/* Of several bitmaps the shortest that fits is taken. `func` is null if nothing ran. */
static int judge_decisions(struct loading *loading, uint32_t id, const struct func *func,
			   struct report *report)
{
	const struct function_mapping *function = loading->instances->items[id].mapping;
	const struct attachment *bitmap = func && func->extras ? func->extras->attachments : NULL;

	if (!loading->decisions)
		loading->decisions =
			allocate_zeroed(loading->instances->count, sizeof *loading->decisions);
	condition_results *results = &loading->decisions[id];

	for (;; bitmap = bitmap->next) {
		bool has_bitmap = bitmap && bitmap->type == RECORD_BITMAP;

		results->count = 0;
		const char *fault = mcdc_evaluate(
			function, has_bitmap ? attachment_bytes(bitmap) : bytes_of("", 0),
			has_bitmap && func->bitmap_eras == BITMAPS_OF_18, results);

		if (!fault)
			break;
		if (!has_bitmap || !bitmap->next || bitmap->next->type != RECORD_BITMAP)
			return report_fatal(report, "MC/DC of %s: %s",
					    name_excerpt(&function->name).text, fault);
	}
	ARRAY_SORT(*results, compare_conditions);
	return 0;
}

static int check_mappings(struct loading *loading, struct report *report)
{
	for (uint32_t id = 0; id < loading->instances->count; id++) {
		const struct instance *instance = &loading->instances->items[id];
		const struct function_mapping *function = instance->mapping;

		for (uint32_t i = 0; i < function->region_count; i++)
			if (function->regions[i].end.line > MOST_LINES)
				return report_fatal(
					report,
					"the coverage mapping of %s reaches line %" PRIu32
					", and the limit is %d",
					name_excerpt(&function->name).text,
					function->regions[i].end.line, MOST_LINES);
		if (instance->has_decisions && judge_decisions(loading, id, NULL, report) < 0)
			return -1;
	}
	loading->is_checked = true;
	return 0;
}

static int check_kind(const struct profile *profile, struct report *report)
{
	const struct kinds *kinds = profile_kinds(profile);
	const char *kind = NULL;

	if (kinds_have_level(kinds, FLAG_IR))
		kind = "an IR-level profile (-fprofile-generate)";
	else if (!kinds->counters.count && profile_has_samples(profile))
		kind = "a sample profile";
	else if (!kinds->counters.count && profile_has_heap(profile))
		kind = "a heap profile";
	if (!kind)
		return 0;
	return report_fatal(report,
			    "%s has no source coverage: run a program that was built with "
			    "-fprofile-instr-generate -fcoverage-mapping",
			    kind);
}

static void forget_counts(struct loading *loading)
{
	for (size_t i = 0; i < loading->ran.count; i++) {
		uint32_t id = loading->ran.items[i].instance;
		const struct instance *instance = &loading->instances->items[id];

		memset(loading->counts + instance->first_region, 0,
		       instance->mapping->region_count * sizeof *loading->counts);
		for (size_t j = 0; instance->has_decisions && j < loading->decisions[id].count; j++)
			loading->decisions[id].items[j].is_covered = false;
	}
	memset(loading->is_left_out, 0, loading->instances->count * sizeof *loading->is_left_out);
	loading->ran.count = loading->mismatched.count = loading->found = 0;
}

static void leave_out_mismatched(struct loading *loading, uint32_t id)
{
	loading->is_left_out[id] = true;
	ARRAY_PUSH(loading->mismatched, loading->instances->items[id].mapping);
}

static bool has_counts(const struct counter_array *array)
{
	for (uint32_t i = 0; i < array->length; i++)
		if (array->counters[i])
			return true;
	return false;
}

/* Does it only stand in for a function that its own file does not use? */
static bool is_dummy(const struct function_mapping *function)
{
	return function->region_count == 1 && tag_of(function->regions[0].counter) == TAG_ZERO;
}

static void take_counters(struct loading *loading, uint32_t id, const struct func *func,
			  struct report *report)
{
	const struct function_mapping *function = loading->instances->items[id].mapping;
	const struct counter_array *array = func->arrays;

	while (array && array->length < function->counter_count)
		array = array->longer;
	if (!array) {
		leave_out_mismatched(loading, id);
		return;
	}
	if (func->arrays->longer)
		report_warning(report,
			       "the inputs disagree on the number of counters of %s: only those "
			       "that have %" PRIu32 " are counted",
			       name_excerpt(&function->name).text, array->length);
	if (array->traits.pseudo_count)
		report_warning(
			report,
			"%s is marked hot or warm in place of counts, and is shown as not run",
			name_excerpt(&function->name).text);
	else if (is_dummy(function) && array->length && array->counters[0])
		loading->is_left_out[id] = true;
	else if (has_counts(array))
		ARRAY_PUSH(loading->ran, (struct counted_function){ id, func, array });
}

/* `funcs` are those of the function's name. */
static void match_function(struct loading *loading, uint32_t id, const struct func *funcs,
			   struct report *report)
{
	const struct function_mapping *function = loading->instances->items[id].mapping;
	bool is_named = false;
	bool has_rival = false;

	for (const struct func *func = funcs; func; func = func->next) {
		if (!func->arrays)
			continue;
		loading->found += !is_named;
		is_named = true;
		if (func->hash == function->hash) {
			take_counters(loading, id, func, report);
			return;
		}
		/* llvm-cov overlooks a hash that differs in this bit, even at the front end. */
		has_rival |= hash_is_cs(func->hash) == hash_is_cs(function->hash);
	}
	if (has_rival)
		leave_out_mismatched(loading, id);
	else if (is_named && function->counter_count)
		report_warning(report,
			       "%s has another hash in the profile, and is shown as not run",
			       name_excerpt(&function->name).text);
}

static void match_functions(struct loading *loading, const struct profile *profile,
			    struct report *report)
{
	const struct instances *instances = loading->instances;
	const struct counter_store *store = profile_counters(profile);
	const struct name_table *names = profile_names(profile);

	for (name_id name = 0; name < store->by_name.count; name++) {
		const struct func *funcs = funcs_named(store, name);
		uint32_t key =
			funcs ? keyset_find(&instances->names, name_at(names, name)->hash) : NO_KEY;

		if (key == NO_KEY)
			continue;
		for (uint32_t id = instances->first_of_name.items[key]; id != NO_INSTANCE;
		     id = instances->items[id].same_name)
			match_function(loading, id, funcs, report);
	}
}

/* Of the functions that have one original, only the first that is still there stays. */
static void leave_out_copies(struct loading *loading)
{
	const struct instances *instances = loading->instances;
	struct keyset replaced = { 0 };

	for (size_t i = 0; i < instances->copies.count; i++) {
		uint32_t id = instances->copies.items[i];
		uint32_t original = instances->items[id].original;

		if (!loading->is_left_out[original] || keyset_find(&replaced, original) != NO_KEY)
			loading->is_left_out[id] = true;
		else if (!loading->is_left_out[id])
			keyset_add(&replaced, original);
	}
	keyset_free(&replaced);
}

/* `operands` has the left and the right value of each expression. */
static uint64_t value_of(counter_ref ref, const struct counter_array *array,
			 const uint64_t *operands)
{
	size_t index = index_of(ref);

	switch (tag_of(ref)) {
	case TAG_ZERO:
		break;
	case TAG_COUNTER: /* an expression that no region uses may have any */
		return index < array->length ? array->counters[index] : 0;
	case TAG_SUBTRACT:
		return operands[2 * index] - operands[2 * index + 1];
	case TAG_ADD:
		return operands[2 * index] + operands[2 * index + 1];
	}
	return 0;
}

static void count_regions(struct loading *loading, const struct instance *instance,
			  const struct counter_array *array)
{
	const struct function_mapping *function = instance->mapping;
	struct region_counts *counts = loading->counts + instance->first_region;

	ARRAY_RESERVE(loading->operands, 2 * (size_t)function->expression_count + 1);
	uint64_t *operands = loading->operands.items;

	for (size_t i = 0; i < function->expression_count; i++) {
		operands[2 * i] = value_of(function->expressions[i].left, array, operands);
		operands[2 * i + 1] = value_of(function->expressions[i].right, array, operands);
	}
	for (uint32_t i = 0; i < function->region_count; i++) {
		const struct region *region = &function->regions[i];

		counts[i].sides[0] = value_of(region->counter, array, operands);
		if (region_is_branch(region))
			counts[i].sides[1] = value_of(region->false_counter, array, operands);
	}
}

static int compare_counted(const void *left, const void *right)
{
	const struct counted_function *a = left;
	const struct counted_function *b = right;

	return COMPARE(a->instance, b->instance);
}

static int compare_mappings(const void *left, const void *right)
{
	const struct function_mapping *const *a = left;
	const struct function_mapping *const *b = right;

	return COMPARE(*a, *b);
}

int load_profile(struct loading *loading, const struct profile *profile, struct report *report)
{
	size_t kept = 0;

	if (check_kind(profile, report) < 0 ||
	    (!loading->is_checked && check_mappings(loading, report) < 0))
		return -1;
	forget_counts(loading);
	match_functions(loading, profile, report);
	leave_out_copies(loading);
	for (size_t i = 0; i < loading->ran.count; i++)
		if (!loading->is_left_out[loading->ran.items[i].instance])
			loading->ran.items[kept++] = loading->ran.items[i];
	loading->ran.count = kept;
	ARRAY_SORT(loading->ran, compare_counted);
	ARRAY_SORT(loading->mismatched, compare_mappings);
	for (size_t i = 0; i < loading->ran.count; i++) {
		const struct counted_function *ran = &loading->ran.items[i];
		const struct instance *instance = &loading->instances->items[ran->instance];

		count_regions(loading, instance, ran->array);
		if (instance->has_decisions &&
		    judge_decisions(loading, ran->instance, ran->func, report) < 0)
			return -1;
	}
	return 0;
}
