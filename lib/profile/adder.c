#include "profile/adder.h"

#include "base/input.h"
#include "model/scale.h"
#include "profile/families.h"
#include "profile/versions.h"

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
	const struct arena *taken; /* whose texts the profile now owns */
	bool has_heap;

	struct name_map given, built; /* a reader of lines gives both batches and records */
	entry_list entries;
	struct tree_scratch trees;
	int noted_flags; /* the latest that the kinds were told of, or -1 */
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
	pthread_mutex_lock(a->profile->lock);
	a->profile->families |= 1U << family;
}

static void unlock(struct adder *a)
{
	pthread_mutex_unlock(a->profile->lock);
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

static int add_counters(struct sink *sink, const struct counter_batch *batch, struct report *report)
{
	struct adder *a = (struct adder *)sink;
	struct counter_batch weighed = *batch;
	struct name_table *names = &a->profile->names;
	const struct func_traits *noted = NULL;
	struct input_pos pos = pos_of(report);

	pos.line += batch->line != NULL;
	if (has_weight(a))
		weighed.funcs = weigh_funcs(a, batch);
	lock(a, FAMILY_COUNTERS);
	for (const struct func_counts *f = batch->funcs; f < batch->funcs + batch->count; f++) {
		if (f->counter_count && (!noted || noted->flags != f->traits.flags ||
					 noted->source_version != f->traits.source_version)) {
			noted = &f->traits;
			kinds_note_func(&a->profile->kinds, noted, &pos);
		}
		pos.line += batch->line ? lines_of(f) : 0;
	}
	if (batch->texts && !name_table_size(names)) {
		arena_free(&names->texts);
		names->texts = *batch->texts;
		*batch->texts = (struct arena){ 0 };
		a->taken = batch->texts;
	}
	index_reserve(&names->by_hash, batch->total);
	names->borrows_texts = batch->texts && batch->texts == a->taken;
	counters_add_batch(&a->profile->counters, names, &weighed);
	names->borrows_texts = false;
	unlock(a);
	return 0;
}

/* Learn the ids of the table's new names. They are hashed while other threads have the lock. */
static const name_id *map_names(struct adder *a, const struct sample_batch *batch)
{
	const struct name_table *table = batch->names;
	struct name_map *map = table == &a->builder.names ? &a->built : &a->given;

	if (map->table != table || map->era != table->era)
		map->ids.count = 0;
	map->table = table;
	map->era = table->era;
	ARRAY_RESERVE(map->ids, name_table_size(table));
	while (map->ids.count < name_table_size(table)) {
		size_t count = (size_t)min_u64(NAME_BATCH, name_table_size(table) - map->ids.count);
		const struct name *names = name_at(table, (name_id)map->ids.count);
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

/* The profile is locked. */
static struct sample_key map_key(struct adder *a, const name_id *ids, struct sample_key key)
{
	arena_reset(&a->scratch);
	struct caller *callers = arena_copy(&a->scratch, key.callers, key.depth * sizeof *callers);

	for (size_t i = 0; i < key.depth; i++)
		callers[i] =
			caller_at(&a->profile->names, ids[callers[i].name], callers[i].location);
	return (struct sample_key){ ids[key.name], key.depth, callers };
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

static void add_trees_at(struct adder *a, const struct sample_batch *batch, struct input_pos pos)
{
	size_t count = (size_t)(batch->trees.end - batch->trees.first);
	size_t calls = 0;    /* how many follow the latest line */
	size_t node_end = 0; /* of the latest node: calls from there on may be of different ones */
	const name_id *ids = map_names(a, batch);

	lock(a, FAMILY_SAMPLES);
	struct sample_function *function =
		samples_function(&a->profile->samples, map_key(a, ids, batch->key));

	unlock(a);
	a->entries.count = 0;
	ARRAY_APPEND(a->entries, batch->trees.first, count);
	for (size_t i = 0; i < count; i++) {
		struct sample_entry *entry = &a->entries.items[i];

		if (has_weight(a))
			entry->count = scale_count(&a->weight, entry->count);
		if (entry->kind != ENTRY_LINE)
			entry->name = ids[entry->name];
		if (entry->kind == ENTRY_CALL && calls && i < node_end &&
		    entry[-1].location == entry->location)
			sort_call(entry, calls++);
		else
			calls = entry->kind == ENTRY_CALL;
		if (entry->kind != ENTRY_NODE)
			continue;
		struct node_details *details = details_to_change(entry);

		node_end = i++ + entry->size;
		if (has_weight(a))
			details->head = scale_count(&a->weight, details->head);
		if (details->traits.layout &&
		    (details->traits.flags != a->noted_flags || pos.line < a->noted_line)) {
			a->noted_line = pos.line;
			a->noted_flags = details->traits.flags;
			lock(a, FAMILY_SAMPLES);
			kinds_note_sample(&a->profile->kinds, details->traits.flags, &pos);
			unlock(a);
		}
	}
	function_add(function, range_of(&a->entries), &a->trees);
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
				       .resolves_hashes = true, .fills_slots = true },
			     .profile = profile,
			     .weight.factor = { weight, 1 },
			     .noted_flags = -1,
			     .builder_flags = -1 };
	assert(!profile->is_finished && weight > 0);
	pthread_mutex_lock(profile->lock);
	profile->open_adders++;
	unlock(a);
	return &a->sink;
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
	pthread_mutex_lock(a->profile->lock);
	/* A hash that the profile was given may have met its text in a later record. */
	for (name_id id = 0;
	     a->builder.names.has_late_texts && id < name_table_size(&a->builder.names); id++)
		name_table_add(&a->profile->names, name_at(&a->builder.names, id));
	a->profile->overflowed |= a->weight.overflowed;
	a->profile->open_adders--;
	unlock(a);
	arena_free(&a->scratch);
	free(a->given.ids.items);
	free(a->built.ids.items);
	free(a->entries.items);
	tree_scratch_free(&a->trees);
	builder_free(&a->builder);
	free(a);
}

/* The profile is locked. Lists the names of the part whose functions it could not take. */
static size_t move_part(struct profile *profile, struct profile *part, name_id *left)
{
	size_t names = name_table_size(&part->names);
	size_t left_count = 0;
	name_id ids[NAME_BATCH];

	profile->names.borrows_texts = true;
	for (name_id first = 0; first < names; first += NAME_BATCH) {
		size_t count = (size_t)min_u64(NAME_BATCH, names - first);

		name_table_add_batch(&profile->names, name_at(&part->names, first), count, ids);
		for (name_id i = 0; i < count; i++)
			if (!counters_adopt(&profile->counters, ids[i],
					    part->counters.by_name.items[first + i]))
				left[left_count++] = first + i;
	}
	profile->names.borrows_texts = false;
	profile->families |= part->families;
	profile->counters.has_bitmaps |= part->counters.has_bitmaps;
	arena_give(&part->names.texts, &profile->names.texts);
	arena_give(&part->counters.arena, &profile->counters.arena);
	return left_count;
}

void profile_add_part(struct profile *profile, struct profile *part, bool moves)
{
	struct sink *adder = adder_open(profile, 1);
	unsigned eras = bitmap_eras_of(&part->counters);
	size_t count = name_table_size(&part->names);
	name_id *copied = allocate(count, sizeof *copied);

	assert(!part->open_adders && !(part->families & ~(1U << FAMILY_COUNTERS)));
	assert(part->counters.by_name.count == count);
	for (name_id id = 0; !moves && id < count; id++)
		copied[id] = id;
	pthread_mutex_lock(profile->lock);
	if (moves)
		count = move_part(profile, part, copied);
	kinds_add(&profile->kinds, &part->kinds);
	profile->kinds.bitmap_eras |= eras;
	profile->overflowed |= part->overflowed || part->counters.overflowed;
	pthread_mutex_unlock(profile->lock);
	counters_walk_some(&part->counters, &part->names, copied, count, adder, NULL);
	adder_close(adder);
	free(copied);
	profile_reset(part);
}

void profile_expect_names(struct profile *profile, size_t count)
{
	index_reserve(&profile->names.by_hash, count);
	ARRAY_RESERVE(profile->names.names, count);
	ARRAY_RESERVE(profile->counters.by_name, count);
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
