#include "profile/counters.h"

#include <assert.h>
#include <stdatomic.h>

#include "base/threads.h"
#include "profile/extras.h"

static struct func *new_func(struct counter_store *store, struct counter_pool *pool, name_id name,
			     uint64_t hash)
{
	struct func *func = arena_allocate(&pool->arena, sizeof *func);

	*func = (struct func){ .hash = hash, .next = store->by_name.items[name], .name = name };
	return store->by_name.items[name] = func;
}

static struct func *index_same_name(struct counter_store *store, struct func *func)
{
	index_add(&store->same_name_index, index_pair(func->hash, func->name),
		  store->same_name.count);
	ARRAY_PUSH(store->same_name, func);
	return func;
}

static struct func *func_for(struct counter_store *store, struct counter_pool *pool, name_id name,
			     uint64_t hash)
{
	ARRAY_EXTEND(store->by_name, (size_t)name + 1);
	struct func *first = store->by_name.items[name];

	if (!first)
		return new_func(store, pool, name, hash);
	if (first->hash == hash)
		return first;
	if (!first->next)
		index_same_name(store, first);
	struct index_search search = index_search(&store->same_name_index, index_pair(hash, name));

	for (uint32_t id; index_next(&search, &id);) {
		struct func *func = store->same_name.items[id];

		if (func->name == name && func->hash == hash)
			return func;
	}
	return index_same_name(store, new_func(store, pool, name, hash));
}

bool counters_adopt(struct counter_store *store, name_id name, struct func *funcs)
{
	if (funcs_named(store, name))
		return false;
	ARRAY_EXTEND(store->by_name, (size_t)name + 1);
	store->by_name.items[name] = funcs;
	for (struct func *func = funcs; func; func = func->next) {
		func->name = name;
		if (funcs->next)
			index_same_name(store, func);
	}
	return true;
}

static void merge_traits(struct func_traits *sum, const struct func_traits *traits)
{
	sum->flags |= traits->flags;
	if (sum->source_version < traits->source_version)
		sum->source_version = traits->source_version;
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (sum->sites[kind] < traits->sites[kind])
			sum->sites[kind] = traits->sites[kind];
}

/* Merges the traits in. Null if the array has counts, or a hotter pseudo count than the traits. */
static struct counter_array *array_for(struct counter_pool *pool, struct func *func,
				       const struct func_traits *traits, size_t length)
{
	struct counter_array **link = &func->arrays;

	func->bitmap_eras |= (uint8_t)version_bitmap_era(traits->source_version);
	while (*link && (*link)->length < length)
		link = &(*link)->longer;
	struct counter_array *array = *link;

	if (!array || array->length != length) {
		array = arena_zeroed(&pool->arena, sizeof *array + length * sizeof(uint64_t));
		array->longer = *link;
		array->length = (uint32_t)length;
		array->traits = *traits;
		return *link = array;
	}
	merge_traits(&array->traits, traits);
	if (traits->pseudo_count != array->traits.pseudo_count &&
	    (traits->pseudo_count == NOT_PSEUDO || array->traits.pseudo_count == PSEUDO_WARM)) {
		array->traits.pseudo_count = traits->pseudo_count;
		memset(array->counters, 0, length * sizeof(uint64_t));
	}
	return traits->pseudo_count == array->traits.pseudo_count ? array : NULL;
}

static inline void add_counters(struct counter_pool *pool, uint64_t *sums, const uint64_t *counters,
				size_t length)
{
	for (size_t i = 0; i < length; i++) {
		sums[i] = saturating_add(sums[i], counters[i]);
		if (sums[i] > COUNTER_MAX) {
			sums[i] = COUNTER_MAX;
			pool->overflowed = true;
		}
	}
}

/* One batch on its way into the store. */
struct addition {
	struct counter_store *store;
	struct counter_pool *pool;
	struct name_table *names;
	const struct counter_batch *batch;
	struct func_slot slots[NAME_BATCH];
	/* The values whose targets wait to be hashed together. */
	size_t waiting;
	struct name targets[NAME_BATCH];
	const struct value *values[NAME_BATCH];
	struct extras *owners[NAME_BATCH];
};

static void find_names(const struct counter_store *store, struct name_table *table,
		       const struct counter_batch *batch, name_id *ids)
{
	struct name names[NAME_BATCH];

	for (size_t i = 0; i < batch->count; i++)
		names[i] = batch->funcs[i].name;
	name_table_add_batch(table, names, batch->count, ids);
	for (size_t i = 0; i < batch->count; i++)
		if (funcs_named(store, ids[i]))
			bytes_prefetch(
				bytes_of(funcs_named(store, ids[i]), 2 * sizeof(struct func)));
}

void counters_fill_slots(struct counter_store *store, struct counter_pool *pool,
			 struct name_table *names, const struct counter_batch *batch)
{
	name_id ids[NAME_BATCH];

	find_names(store, names, batch, ids);
	for (size_t i = 0; i < batch->count; i++)
		*batch->funcs[i].slot =
			(struct func_slot){ func_for(store, pool, ids[i], batch->funcs[i].hash),
					    .name_hash = name_at(names, ids[i])->hash };
}

/* A slot gets its array with the first batch that is added to it. */
static void copy_slots(struct addition *a)
{
	for (size_t i = 0; i < a->batch->count; i++) {
		const struct func_counts *given = &a->batch->funcs[i];
		struct func_slot *slot = given->slot;

		assert(slot->func && given->traits.pseudo_count == NOT_PSEUDO);
		if (!slot->array)
			slot->array = array_for(a->pool, slot->func, &given->traits,
						given->counter_count);
		a->slots[i] = *slot;
	}
}

static void find_slots(struct addition *a)
{
	name_id ids[NAME_BATCH];

	find_names(a->store, a->names, a->batch, ids);
	for (size_t i = 0; i < a->batch->count; i++) {
		const struct func_counts *given = &a->batch->funcs[i];
		struct func_slot *slot = &a->slots[i];

		slot->func = func_for(a->store, a->pool, ids[i], given->hash);
		slot->array = given->counter_count ? array_for(a->pool, slot->func, &given->traits,
							       given->counter_count)
						   : NULL;
	}
}

/* Each fetch needs the result of the one before, so they follow at a distance. */
static void prefetch_after(const struct addition *a, size_t i)
{
	enum { AHEAD = 4 };
	const struct func_counts *funcs = a->batch->funcs + i;
	const struct func_slot *slots = a->slots + i;
	size_t left = a->batch->count - i;

	if (left > 3 * AHEAD && slots[3 * AHEAD].array) {
		bytes_prefetch(bytes_of(slots[3 * AHEAD].array,
					sizeof *slots->array +
						funcs[3 * AHEAD].counter_count * sizeof(uint64_t)));
		memory_prefetch(slots[3 * AHEAD].func);
	}
	if (left > 2 * AHEAD && funcs[2 * AHEAD].value_count)
		memory_prefetch(slots[2 * AHEAD].func->extras);
	const struct extras *soon =
		left > AHEAD && funcs[AHEAD].value_count ? slots[AHEAD].func->extras : NULL;

	if (soon)
		bytes_prefetch(bytes_of(soon->values, soon->value_count * sizeof *soon->values));
}

static void add_waiting_values(struct addition *a)
{
	uint64_t hashes[NAME_BATCH];

	name_table_keep_batch(a->names, a->targets, a->waiting, hashes);
	for (size_t i = 0; i < a->waiting; i++) {
		struct value value = *a->values[i];

		value.key = hashes[i];
		extras_add_value(a->pool, a->owners[i], &value);
	}
	a->waiting = 0;
}

static void add_values(struct addition *a, const struct func_counts *given, struct extras *extras)
{
	for (const struct value *value = given->values; value < given->values + given->value_count;
	     value++) {
		if (!a->batch->name_target || value->kind == VALUE_MEMOP || !value->key) {
			extras_add_value(a->pool, extras, value);
			continue;
		}
		a->targets[a->waiting] = a->batch->name_target(a->batch->context, value);
		a->values[a->waiting] = value;
		a->owners[a->waiting] = extras;
		if (++a->waiting == NAME_BATCH)
			add_waiting_values(a);
	}
}

void counters_add_batch(struct counter_store *store, struct counter_pool *pool,
			struct name_table *names, const struct counter_batch *batch)
{
	struct addition a; /* too large to clear */

	a.store = store;
	a.pool = pool;
	a.names = names;
	a.batch = batch;
	a.waiting = 0;
	(batch->funcs->slot ? copy_slots : find_slots)(&a);
	for (size_t i = 0; i < batch->count; i++) {
		const struct func_counts *given = &batch->funcs[i];
		struct counter_array *array = a.slots[i].array;
		struct func *func = a.slots[i].func;

		prefetch_after(&a, i);
		if (store->serial && !func->is_touched) {
			func->is_touched = true;
			ARRAY_PUSH(store->touched, func);
		}
		/* A later function of the batch may have replaced a pseudo count. */
		if (array && given->counters &&
		    array->traits.pseudo_count == given->traits.pseudo_count)
			add_counters(pool, array->counters, given->counters, given->counter_count);
		if (given->value_count)
			add_values(&a, given, extras_of(pool, func));
		if (given->bitmap.len)
			extras_add_bits(pool, func, RECORD_BITMAP, given->bitmap);
		pool->has_bitmaps |= given->bitmap.len != 0;
		if (given->unibits.len)
			extras_add_bits(pool, func, RECORD_UNIBITS, given->unibits);
		if (given->uniform_count)
			add_counters(pool,
				     attachment_of(pool, func, RECORD_UNIFORM, given->uniform_count)
					     ->data,
				     given->uniform, given->uniform_count);
	}
	if (a.waiting)
		add_waiting_values(&a);
}

void counters_take_pool(struct counter_store *store, struct counter_pool *pool)
{
	store->pool.overflowed |= pool->overflowed;
	store->pool.has_bitmaps |= pool->has_bitmaps;
	arena_give(&pool->arena, &store->pool.arena);
	ARRAY_APPEND(store->pool.grown, pool->grown.items, pool->grown.count);
	free((void *)pool->grown.items);
	memset(&pool->grown, 0, sizeof pool->grown);
}

void counters_add(struct counter_store *store, struct name_table *names,
		  const struct record *record)
{
	assert(record->type == RECORD_VTNAME);
	keyset_add(&store->vtable_names, name_table_add(names, &record->name));
}

void counters_change_targets(struct counter_store *store,
			     uint64_t (*change)(void *context, uint64_t hash), void *context)
{
	for (size_t name = 0; name < store->by_name.count; name++)
		for (struct func *func = store->by_name.items[name]; func; func = func->next)
			if (func->extras)
				extras_change_targets(&store->pool, func->extras, change, context);
}

static int compare_same_name(const void *left, const void *right)
{
	const struct func *a = *(struct func *const *)left;
	const struct func *b = *(struct func *const *)right;

	return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->hash, b->hash);
}

static void order_same_name(struct counter_store *store)
{
	struct func *later = NULL;

	ARRAY_SORT(store->same_name, compare_same_name);
	for (size_t i = store->same_name.count; i-- > 0;) {
		struct func *func = store->same_name.items[i];

		if (!store->by_name.items[func->name])
			continue;
		func->next = later && later->name == func->name ? later : NULL;
		store->by_name.items[func->name] = later = func;
	}
}

/* Returns whether a sum overflowed. */
static bool finish_func(const struct func *func)
{
	return func->extras && extras_finish(func->extras);
}

struct finishing {
	const struct counter_store *store;
	atomic_bool overflowed;
};

static void finish_names(struct item_range range, void *context)
{
	struct finishing *finishing = context;
	const struct counter_store *store = finishing->store;

	for (size_t name = range.first; name < range.end; name++) {
		counters_prefetch_ahead(store, name, range.end);
		for (const struct func *func = funcs_named(store, name); func; func = func->next)
			if (finish_func(func))
				finishing->overflowed = true;
	}
}

bool counters_finish(struct counter_store *store)
{
	struct finishing finishing = { store, false };

	order_same_name(store);
	for (size_t i = 0; i < store->touched.count; i++)
		store->pool.overflowed |= finish_func(store->touched.items[i]);
	if (!store->serial)
		share_ranges(store->by_name.count, store->threads, finish_names, &finishing);
	return store->pool.overflowed |= finishing.overflowed;
}

static void clear_func(struct func *func)
{
	func->is_touched = false;
	for (struct counter_array *array = func->arrays; array; array = array->longer)
		memset(array->counters, 0, array->length * sizeof *array->counters);
	if (func->extras)
		extras_clear(func->extras);
}

void counters_clear(struct counter_store *store)
{
	static atomic_size_t latest_serial;

	for (size_t i = 0; i < store->touched.count; i++)
		clear_func(store->touched.items[i]);
	for (size_t name = 0; !store->serial && name < store->by_name.count; name++)
		for (struct func *func = store->by_name.items[name]; func; func = func->next)
			clear_func(func);
	if (!store->serial)
		store->serial = ++latest_serial;
	store->touched.count = 0;
	store->pool.overflowed = false;
}

void counters_reset(struct counter_store *store)
{
	extras_free_grown(&store->pool);
	arena_reset(&store->pool.arena);
	store->by_name.count = store->same_name.count = 0;
	store->serial = store->touched.count = 0;
	store->pool.overflowed = store->pool.has_bitmaps = false;
	index_reset(&store->same_name_index);
	keyset_free(&store->vtable_names);
}

void counters_free(struct counter_store *store)
{
	extras_free_grown(&store->pool);
	arena_free(&store->pool.arena);
	free((void *)store->by_name.items);
	free((void *)store->same_name.items);
	free((void *)store->touched.items);
	index_free(&store->same_name_index);
	keyset_free(&store->vtable_names);
	*store = (struct counter_store){ 0 };
}
