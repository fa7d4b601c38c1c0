#include "profile/adder.h"

#include "base/input.h"
#include "base/threads.h"
#include "model/scale.h"
#include "profile/families.h"

/* The profile's id for each name of a table that sample batches refer to. */
struct name_map {
	const struct name_table *table;
	uint64_t era;
	ARRAY(name_id) ids;
};

struct adder {
	struct sink sink;
	struct profile *profile;
	struct scale weight;
	struct arena scratch;
	bool has_heap;

	/* These go to the profile when the adder is closed. */
	struct kinds kinds;
	struct counter_pool pool;

	struct name_map given, built; /* a reader of lines gives both batches and records */
	struct sample_group lone;     /* for a batch */
	int noted_flags;              /* the latest that the kinds were told of, or -1 */
	uint64_t noted_line;

	/* Sample records wait here until their function ends. */
	struct tree_builder builder;
	struct input_pos builder_pos;
	int builder_flags; /* those of its sample records, or -1 before the first */
};

static bool has_weight(const struct adder *a)
{
	return a->weight.factor.numerator != 1;
}

static struct input_pos pos_of(const struct report *report)
{
	const struct input *in = report ? report->input : NULL;

	return in ? (struct input_pos){ in->number, in->name, in->line }
		  : (struct input_pos){ SIZE_MAX, "the input", 0 };
}

static void lock(struct adder *a, enum family family)
{
	lock_eagerly(&a->profile->locks->whole);
	a->profile->families |= 1U << family;
}

static void unlock(struct adder *a)
{
	pthread_mutex_unlock(&a->profile->locks->whole);
}

static uint64_t *weigh_counters(struct adder *a, const uint64_t *counters, size_t count)
{
	uint64_t *weighed = counters ? arena_allocate(&a->scratch, count * sizeof *weighed) : NULL;
	uint64_t weight = a->weight.factor.numerator;

	for (size_t i = 0; counters && i < count; i++)
		if (__builtin_mul_overflow(counters[i], weight, &weighed[i]))
			weighed[i] = scale_count(&a->weight, counters[i]);
	return weighed;
}

static struct func_counts *weigh_funcs(struct adder *a, const struct counter_batch *batch)
{
	arena_reset(&a->scratch);
	struct func_counts *funcs =
		arena_copy(&a->scratch, batch->funcs, batch->count * sizeof *funcs);

	for (struct func_counts *f = funcs; f < funcs + batch->count; f++) {
		f->counters = weigh_counters(a, f->counters, f->counter_count);
		if (f->uniform_count)
			f->uniform = weigh_counters(a, f->uniform, f->uniform_count);
		if (!f->value_count)
			continue;
		f->values = arena_copy(&a->scratch, f->values, f->value_count * sizeof *f->values);
		for (size_t i = 0; i < f->value_count; i++)
			f->values[i].count = scale_count(&a->weight, f->values[i].count);
	}
	return funcs;
}

static void note_kinds(struct adder *a, const struct counter_batch *batch, struct input_pos pos)
{
	const struct func_traits *noted = NULL;

	pos.line += batch->line != NULL;
	for (const struct func_counts *f = batch->funcs; f < batch->funcs + batch->count; f++) {
		if (f->counter_count && (!noted || noted->flags != f->traits.flags ||
					 noted->source_version != f->traits.source_version)) {
			noted = &f->traits;
			kinds_note_func(&a->kinds, noted, &pos);
		}
		pos.line += batch->line ? lines_of(f) : 0;
	}
}

static void add_by_name(struct adder *a, const struct counter_batch *batch)
{
	struct profile *profile = a->profile;

	lock(a, FAMILY_COUNTERS);
	pthread_rwlock_wrlock(&profile->locks->counts);
	counters_add_batch(&profile->counters, &profile->counters.pool, &profile->names, batch);
	pthread_rwlock_unlock(&profile->locks->counts);
	unlock(a);
}

static void fill_slots(struct adder *a, const struct counter_batch *batch)
{
	struct name_table *names = &a->profile->names;

	lock(a, FAMILY_COUNTERS);
	if (batch->texts && !name_table_size(names)) {
		arena_free(&names->texts);
		names->texts = *batch->texts;
		*batch->texts = (struct arena){ 0 };
	}
	index_reserve(&names->by_hash, batch->total);
	names->borrows_texts = batch->texts && !batch->texts->newest;
	counters_fill_slots(&a->profile->counters, &a->pool, names, batch);
	names->borrows_texts = false;
	unlock(a);
}

/* Functions that follow each other in a binary do so in memory, and mostly share a stripe. */
static pthread_mutex_t *stripe_of(struct profile_locks *locks, const struct func_counts *func)
{
	enum { WIDTH = 128 << 10 };

	return &locks->stripes[(uintptr_t)func->slot->func / WIDTH % COUNT_OF(locks->stripes)];
}

/* Slots need no lookup, so threads exclude each other only by stripe. */
static void add_to_slots(struct adder *a, const struct counter_batch *batch)
{
	struct profile_locks *locks = a->profile->locks;
	struct func_counts *end = batch->funcs + batch->count;

	pthread_rwlock_rdlock(&locks->counts);
	for (struct func_counts *first = batch->funcs, *next; first < end; first = next) {
		pthread_mutex_t *stripe = stripe_of(locks, first);

		for (next = first + 1; next < end && stripe_of(locks, next) == stripe;)
			next++;
		lock_eagerly(stripe);
		counters_add_batch(
			&a->profile->counters, &a->pool, NULL,
			&(struct counter_batch){ .funcs = first, .count = (size_t)(next - first) });
		pthread_mutex_unlock(stripe);
	}
	pthread_rwlock_unlock(&locks->counts);
}

static int add_counters(struct sink *sink, const struct counter_batch *batch, struct report *report)
{
	struct adder *a = (struct adder *)sink;
	struct counter_batch weighed = *batch;

	note_kinds(a, batch, pos_of(report));
	if (has_weight(a))
		weighed.funcs = weigh_funcs(a, batch);
	if (batch->funcs->slot && !has_filled_slot(batch->funcs))
		fill_slots(a, batch);
	if (batch->funcs->slot && !batch->name_target && !a->profile->counters.serial)
		add_to_slots(a, &weighed);
	else
		add_by_name(a, &weighed);
	return 0;
}

/* Learn the ids of the table's new names. They are hashed while other threads have the lock. */
static const name_id *map_names(struct adder *a, const struct name_table *table)
{
	struct name_map *map = table == &a->builder.names ? &a->built : &a->given;

	if (map->table != table || map->era != table->era) {
		map->table = table;
		map->era = table->era;
		map->ids.count = 0;
		ARRAY_PUSH(map->ids, NO_NAME);
	}
	ARRAY_RESERVE(map->ids, name_table_size(table) + 1);
	for (size_t first; (first = map->ids.count - 1) < name_table_size(table);) {
		size_t count = (size_t)min_u64(NAME_BATCH, name_table_size(table) - first);
		const struct name *names = name_at(table, (name_id)first);
		struct name hashed[NAME_BATCH];
		uint64_t hashes[NAME_BATCH];

		hash_names(names, count, hashes);
		for (size_t i = 0; i < count; i++)
			hashed[i] = (struct name){ names[i].text, hashes[i] };
		lock(a, FAMILY_SAMPLES);
		name_table_add_batch(&a->profile->names, hashed, count,
				     map->ids.items + map->ids.count);
		unlock(a);
		map->ids.count += count;
	}
	return map->ids.items;
}

/* A map starts with the place of NO_NAME, so that lines need no branch. */
static const name_id *mapped(const name_id *ids, name_id id)
{
	return &ids[(name_id)(id + 1)];
}

/* The profile is locked. */
static struct sample_key map_key(struct adder *a, const name_id *ids, struct sample_key key)
{
	arena_reset(&a->scratch);
	struct caller *callers = arena_copy(&a->scratch, key.callers, key.depth * sizeof *callers);

	for (size_t i = 0; i < key.depth; i++)
		callers[i] = caller_at(&a->profile->names, *mapped(ids, callers[i].name),
				       callers[i].location);
	return (struct sample_key){ *mapped(ids, key.name), key.depth, callers };
}

/* Put the last of a line's first few calls in the order of the sum, which then need not sort. */
static void sort_call(struct sample_entry *call, size_t earlier)
{
	for (; earlier > 0 && earlier < 16 && call[-1].name > call->name; earlier--, call--) {
		struct sample_entry moved = *call;

		*call = call[-1];
		call[-1] = moved;
	}
}

static void map_entries(const name_id *ids, entry_list *entries)
{
	struct sample_entry *end = entries->items + entries->count;
	size_t calls = 0; /* how many follow the latest line */
	uint64_t location = 0;
	/* Of the latest node: calls from there on may be of different ones. */
	const struct sample_entry *node_end = end;

	for (const struct sample_entry *entry = entries->items; entry < end;
	     entry = next_entry(entry))
		memory_prefetch(mapped(ids, entry->name));
	for (struct sample_entry *entry = entries->items; entry < end;
	     entry += next_entry(entry) - entry) {
		entry->name = *mapped(ids, entry->name);
		node_end = entry->kind == ENTRY_NODE ? entry + entry->size : node_end;
		calls = (calls * (entry->location == location) + 1) *
			((entry->kind == ENTRY_CALL) & (entry < node_end));
		location = entry->location;
		if (calls > 1)
			sort_call(entry, calls - 1);
	}
}

/* Returns whether a product overflowed. */
static bool weigh_entries(struct scale weight, entry_list *entries)
{
	for (struct sample_entry *entry = entries->items, *end = entry + entries->count;
	     entry < end; entry += next_entry(entry) - entry) {
		entry->count = scale_count(&weight, entry->count);
		if (entry->kind == ENTRY_NODE)
			details_to_change(entry)->head =
				scale_count(&weight, details_of(entry)->head);
	}
	return weight.overflowed;
}

static void note_flags(struct adder *a, const struct sample_entry *node, struct input_pos pos)
{
	const struct sample_traits *traits = &details_of(node)->traits;

	if (!traits->layout || (traits->flags == a->noted_flags && pos.line >= a->noted_line))
		return;
	a->noted_line = pos.line;
	a->noted_flags = traits->flags;
	lock(a, FAMILY_SAMPLES);
	kinds_note_sample(&a->profile->kinds, traits->flags, &pos);
	unlock(a);
}

/* Give the trees the profile's ids and the weight. Returns the map of ids. */
static const name_id *admit_trees(struct adder *a, struct sample_group *group)
{
	const name_id *ids = map_names(a, group->names);

	map_entries(ids, &group->trees);
	if (has_weight(a) && weigh_entries(a->weight, &group->trees)) {
		lock(a, FAMILY_SAMPLES);
		a->profile->overflowed = true;
		unlock(a);
	}
	return ids;
}

static void add_sample_group(struct sink *sink, struct sample_group *group,
			     const struct report *report)
{
	struct adder *a = (struct adder *)sink;
	const struct sample_entry *tree = group->trees.items;
	struct sample_function **functions =
		(struct sample_function **)allocate(group->keys.count, sizeof *functions);
	struct input_pos pos = pos_of(report);

	pos.line = 0;
	note_flags(a, tree, pos);
	const name_id *ids = admit_trees(a, group);

	lock(a, FAMILY_SAMPLES);
	for (size_t i = 0; i < group->keys.count; i++) {
		functions[i] = samples_function(&a->profile->samples,
						map_key(a, ids, group->keys.items[i]));
		memory_prefetch(functions[i]);
	}
	unlock(a);
	for (size_t i = 0; i < group->keys.count; i++, tree += tree->size)
		function_add(functions[i], whole_tree(tree), &group->scratch);
	free((void *)functions);
}

static void add_trees_at(struct adder *a, const struct sample_batch *batch, struct input_pos pos)
{
	entry_list *trees = &a->lone.trees;

	for (const struct sample_entry *entry = batch->trees.first; entry < batch->trees.end;
	     entry = next_entry(entry))
		if (entry->kind == ENTRY_NODE)
			note_flags(a, entry, pos);
	a->lone.names = batch->names;
	trees->count = 0;
	ARRAY_APPEND(*trees, batch->trees.first, (size_t)(batch->trees.end - batch->trees.first));
	const name_id *ids = admit_trees(a, &a->lone);

	lock(a, FAMILY_SAMPLES);
	struct sample_function *function =
		samples_function(&a->profile->samples, map_key(a, ids, batch->key));

	unlock(a);
	function_add(function, range_of(trees), &a->lone.scratch);
}

static int add_samples(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	struct input_pos pos = pos_of(report);

	pos.line = batch->line;
	add_trees_at((struct adder *)sink, batch, pos);
	return 0;
}

static void add_built_trees(struct adder *a)
{
	if (a->builder.entries.count) {
		struct sample_batch batch = builder_take(&a->builder);

		add_trees_at(a, &batch, a->builder_pos);
	}
	a->builder_flags = -1;
}

/* A batch is of one kind, so that the position of its first sample record is that of the kind. */
static void build_trees(struct adder *a, const struct record *record, const struct report *report)
{
	enum { MOST_WAITING = 1 << 16 };
	bool has_traits = record->type == RECORD_SAMPLE;

	if (!builder_continues(&a->builder, record) || a->builder.entries.count > MOST_WAITING ||
	    (has_traits && a->builder_flags >= 0 && a->builder_flags != record->sample.flags))
		add_built_trees(a);
	if (has_traits && a->builder_flags < 0) {
		a->builder_flags = record->sample.flags;
		a->builder_pos = pos_of(report);
	}
	builder_add(&a->builder, record);
}

static int add_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct adder *a = (struct adder *)sink;
	enum family family = record_kinds[record->type].family;

	if (family == FAMILY_COUNTERS && record->type != RECORD_VTNAME)
		return put_record_as_batch(sink, record, report);
	if (family == FAMILY_SAMPLES && record->type != RECORD_SYMBOL) {
		build_trees(a, record, report);
		return 0;
	}
	struct record weighed = *record;

	a->has_heap |= family == FAMILY_HEAP;
	arena_reset(&a->scratch);
	if (has_weight(a))
		scale_record(&a->weight, &weighed, &a->scratch);
	lock(a, family);
	switch (family) {
#define ADD(constant, type, name)                                                                  \
	case constant:                                                                             \
		name##_add(&a->profile->name, &a->profile->names, &weighed);                       \
		break;
		EACH_FAMILY(ADD)
	}
	unlock(a);
	return 0;
}

struct sink *adder_open(struct profile *profile, uint64_t weight)
{
	struct adder *a = allocate(1, sizeof *a);

	*a = (struct adder){ .sink = { add_record, add_counters, add_samples,
				       .put_sample_group = add_sample_group,
				       .resolves_hashes = true, .fills_slots = true },
			     .profile = profile,
			     .weight.factor = { weight, 1 },
			     .noted_flags = -1,
			     .builder_flags = -1 };
	assert(!profile->is_finished && weight > 0);
	lock_eagerly(&profile->locks->whole);
	profile->open_adders++;
	unlock(a);
	return &a->sink;
}

bool is_adder(const struct sink *sink)
{
	return sink->put == add_record;
}

bool adder_suits_threads(const struct sink *adder)
{
	return !((const struct adder *)adder)->has_heap;
}

struct sink *adder_open_another(const struct sink *adder)
{
	const struct adder *a = (const struct adder *)adder;

	return adder_open(a->profile, a->weight.factor.numerator);
}

void adder_close(struct sink *adder)
{
	struct adder *a = (struct adder *)adder;

	add_built_trees(a);
	lock_eagerly(&a->profile->locks->whole);
	/* A hash that the profile was given may have met its text in a later record. */
	for (name_id id = 0;
	     a->builder.names.has_late_texts && id < name_table_size(&a->builder.names); id++)
		name_table_add(&a->profile->names, name_at(&a->builder.names, id));
	a->profile->overflowed |= a->weight.overflowed;
	kinds_add(&a->profile->kinds, &a->kinds);
	counters_take_pool(&a->profile->counters, &a->pool);
	a->profile->open_adders--;
	unlock(a);
	kinds_free(&a->kinds);
	arena_free(&a->scratch);
	free(a->given.ids.items);
	free(a->built.ids.items);
	free(a->lone.trees.items);
	tree_scratch_free(&a->lone.scratch);
	builder_free(&a->builder);
	free(a);
}

int profile_rebuild(struct profile *profile,
		    int (*give)(const struct profile *old, void *context, struct sink *sink,
				struct report *report),
		    void *context, struct report *report)
{
	struct profile *rebuilt = profile_new(false, NULL);
	struct sink *adder = adder_open(rebuilt, 1);
	int status = give(profile, context, adder, report);

	adder_close(adder);
	rebuilt->kinds.mixes_bytes = profile->kinds.mixes_bytes;
	profile_replace(profile, rebuilt);
	return status < 0 ? -1 : profile_finish(profile, report);
}
