#include "coverage/loading.h"

#include <inttypes.h>

enum { LOOKAHEAD = 16 };

void loading_init(struct loading *loading, const struct instances *instances)
{
	*loading = (struct loading){
		.instances = instances,
		.is_left_out = allocate_zeroed(instances->count + 1, sizeof *loading->is_left_out),
		.named = allocate_zeroed(instances->count + LOOKAHEAD, sizeof(const struct func *)),
		.runs = allocate_zeroed(instances->count + 1, sizeof *loading->runs),
		.layout_ran =
			allocate_zeroed(instances->layouts.count + 1, sizeof *loading->layout_ran),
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
	free(loading->named);
	free(loading->runs);
	free(loading->layout_ran);
	free(loading->ran.items);
	free(loading->ran_layouts.items);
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

/* A function that never runs has its conditions too. */
static int list_conditions(struct loading *loading, struct report *report)
{
	for (uint32_t id = 0; id < loading->instances->count; id++)
		if (layout_of(loading->instances, id)->has_decisions &&
		    judge_decisions(loading, id, NULL, report) < 0)
			return -1;
	loading->has_conditions = true;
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
		uint32_t id = loading->ran.items[i];

		loading->runs[id] = (struct function_run){ 0 };
		for (size_t j = 0; loading->decisions && j < loading->decisions[id].count; j++)
			loading->decisions[id].items[j].is_covered = false;
	}
	for (size_t i = 0; i < loading->ran_layouts.count; i++) {
		uint32_t id = loading->ran_layouts.items[i];
		const struct layout *layout = &loading->instances->layouts.items[id];

		loading->layout_ran[id] = false;
		memset(loading->counts + layout->first_region, 0,
		       layout->mapping->region_count * sizeof *loading->counts);
	}
	memset(loading->is_left_out, 0, loading->instances->count * sizeof *loading->is_left_out);
	loading->ran.count = loading->ran_layouts.count = 0;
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
	return !function->counter_count && function->region_count == 1 &&
	       tag_of(function->regions[0].counter) == TAG_ZERO;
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
	if (array->traits.pseudo_count) {
		report_warning(
			report,
			"%s is marked hot or warm in place of counts, and is shown as not run",
			name_excerpt(&function->name).text);
	} else if (array->length && array->counters[0] && is_dummy(function)) {
		loading->is_left_out[id] = true;
	} else if (has_counts(array)) {
		loading->runs[id] = (struct function_run){ func, array, 0 };
		ARRAY_PUSH(loading->ran, id);
	}
}

/* Has some program a function of this name, with the hash of `func`? */
static bool is_claimed(const struct instances *instances, const struct name *name,
		       const struct func *func)
{
	uint32_t id = instances->first_of_name.items[keyset_find(&instances->names, name->hash)];

	while (id != NO_INSTANCE && instances->items[id].mapping->hash != func->hash)
		id = instances->items[id].same_name;
	return id != NO_INSTANCE;
}

/* `funcs` are those of the function's name. */
static void match_function(struct loading *loading, uint32_t id, const struct func *funcs,
			   struct report *report)
{
	const struct function_mapping *function = loading->instances->items[id].mapping;
	bool is_named = false;
	bool has_other_hash = false;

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
		has_other_hash |= hash_is_cs(func->hash) == hash_is_cs(function->hash);
	}
	if (has_other_hash)
		leave_out_mismatched(loading, id);
	else if (is_named && function->counter_count &&
		 !is_claimed(loading->instances, &function->name, funcs))
		report_warning(report,
			       "%s has another hash in the profile, and is shown as not run",
			       name_excerpt(&function->name).text);
}

static void find_names(struct loading *loading, const struct profile *profile)
{
	const struct instances *instances = loading->instances;
	const struct counter_store *store = profile_counters(profile);
	const struct name_table *names = profile_names(profile);

	for (name_id name = 0; name < store->by_name.count; name++) {
		const struct func *funcs = funcs_named(store, name);

		if (funcs_named(store, (size_t)name + LOOKAHEAD))
			index_prefetch(&instances->names.index,
				       name_at(names, name + LOOKAHEAD)->hash);
		uint32_t key =
			funcs ? keyset_find(&instances->names, name_at(names, name)->hash) : NO_KEY;

		if (key == NO_KEY)
			continue;
		for (uint32_t id = instances->first_of_name.items[key]; id != NO_INSTANCE;
		     id = instances->items[id].same_name)
			loading->named[id] = funcs;
	}
}

/* The profile's functions lie in memory in another order, so they are fetched ahead. */
static void match_functions(struct loading *loading, struct report *report)
{
	const struct func **named = loading->named;

	for (uint32_t id = 0; id < loading->instances->count; id++) {
		if (!named[id])
			continue;
		memory_prefetch(named[id + LOOKAHEAD]);
		if (named[id + LOOKAHEAD / 2])
			memory_prefetch(named[id + LOOKAHEAD / 2]->arrays);
		match_function(loading, id, named[id], report);
		named[id] = NULL;
	}
}

/* The profile has the functions of the previous one, so the same ones are found and mismatched. */
static void match_touched(struct loading *loading, const struct profile *profile,
			  struct report *report)
{
	const struct instances *instances = loading->instances;
	const struct counter_store *store = profile_counters(profile);

	for (size_t i = 0; i < loading->mismatched.count; i++)
		loading->is_left_out[loading->mismatched.items[i] - instances->items[0].mapping] =
			true;
	for (size_t i = 0; i < store->touched.count; i++) {
		const struct func *func = store->touched.items[i];
		uint32_t key = keyset_find(&instances->names,
					   name_at(profile_names(profile), func->name)->hash);

		for (uint32_t id = key == NO_KEY ? NO_INSTANCE
						 : instances->first_of_name.items[key];
		     id != NO_INSTANCE; id = instances->items[id].same_name)
			if (!loading->is_left_out[id] &&
			    instances->items[id].mapping->hash == func->hash)
				take_counters(loading, id, func, report);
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

static int count_function(struct loading *loading, uint32_t id, struct report *report)
{
	uint32_t layout_id = loading->instances->items[id].layout;
	const struct layout *layout = layout_of(loading->instances, id);
	struct region_counts *counts = loading->counts + layout->first_region;
	struct function_run *run = &loading->runs[id];
	uint64_t of_others = counts[layout->lead].sides[0];

	if (loading->is_left_out[id]) {
		run->array = NULL;
		return 0;
	}
	if (!loading->layout_ran[layout_id])
		ARRAY_PUSH(loading->ran_layouts, layout_id);
	loading->layout_ran[layout_id] = true;
	add_region_counts(layout->mapping, run->array, &loading->operands, counts);
	run->count = counts[layout->lead].sides[0] - of_others;
	return layout->has_decisions ? judge_decisions(loading, id, run->func, report) : 0;
}

int load_profile(struct loading *loading, const struct profile *profile, struct report *report)
{
	if (check_kind(profile, report) < 0 ||
	    (!loading->has_conditions && list_conditions(loading, report) < 0))
		return -1;
	forget_counts(loading);
	if (loading->serial && loading->serial == profile_counters(profile)->serial) {
		match_touched(loading, profile, report);
	} else {
		loading->serial = profile_counters(profile)->serial;
		loading->mismatched.count = loading->found = 0;
		find_names(loading, profile);
		match_functions(loading, report);
	}
	leave_out_copies(loading);
	for (size_t i = 0; i < loading->ran.count; i++) {
		if (i + LOOKAHEAD < loading->ran.count)
			memory_prefetch(loading->runs[loading->ran.items[i + LOOKAHEAD]].array);
		if (count_function(loading, loading->ran.items[i], report) < 0)
			return -1;
	}
	return 0;
}
