#include "profile/samples.h"

#include <sched.h>

static uint64_t key_hash(struct sample_key key)
{
	uint64_t hash = key.name;

	for (size_t i = 0; i < key.depth; i++)
		hash = index_pair(index_pair(hash, key.callers[i].name), key.callers[i].location);
	return hash;
}

size_t samples_find(const struct sample_store *store, struct sample_key key)
{
	if (!key.depth)
		return key.name < store->plain.count && store->plain.items[key.name]
			       ? store->plain.items[key.name]->position
			       : NO_FUNCTION;
	struct index_search search = index_search(&store->index, key_hash(key));

	for (uint32_t id; index_next(&search, &id);)
		if (compare_sample_keys(&store->functions.items[id]->key, &key) == 0)
			return id;
	return NO_FUNCTION;
}

struct sample_function *samples_function(struct sample_store *store, struct sample_key key)
{
	ARRAY_EXTEND(store->plain, (size_t)key.name + 1);
	if (!key.depth && store->plain.items[key.name])
		return store->plain.items[key.name];
	size_t known = key.depth ? samples_find(store, key) : NO_FUNCTION;

	if (known != NO_FUNCTION)
		return store->functions.items[known];
	struct sample_function *function = arena_zeroed(&store->arena, sizeof *function);

	key.callers = arena_copy(&store->arena, key.callers, key.depth * sizeof *key.callers);
	function->key = key;
	function->arrival = function->position = (uint32_t)store->functions.count;
	ARRAY_PUSH(store->functions, function);
	if (key.depth)
		index_add(&store->index, key_hash(key), function->position);
	else
		store->plain.items[key.name] = function;
	return function;
}

static void add_up(struct sample_function *function, struct entry_range more,
		   struct tree_scratch *scratch)
{
	entry_list *entries = &function->entries;
	struct entry_range sum = range_of(entries);

	if (function->added < entries->count) {
		ARRAY_APPEND(*entries, more.first, (size_t)(more.end - more.first));
		sum = more = range_of(entries);
		sum.end = more.first += function->added;
	}
	scratch->sum.count = 0;
	function->overflowed |= add_trees(&scratch->sum, sum, more, &scratch->refs);
	if (scratch->sum.count > entries->capacity ||
	    scratch->sum.count < entries->capacity / 4 * 3) {
		free(entries->items);
		entries->items = allocate(scratch->sum.count, sizeof *entries->items);
		entries->capacity = scratch->sum.count;
	}
	entries->count = 0;
	ARRAY_APPEND(*entries, scratch->sum.items, scratch->sum.count);
	function->added = entries->count;
}

/* Small additions wait, so that the time stays linear however a large function is cut up. */
static bool is_worth_adding(const struct sample_function *function, size_t more)
{
	return function->entries.count + more - function->added > function->added / 8;
}

void function_add(struct sample_function *function, struct entry_range trees,
		  struct tree_scratch *scratch)
{
	size_t count = (size_t)(trees.end - trees.first);

	while (atomic_exchange(&function->busy, true))
		sched_yield();

	prefetch_tree(function->entries.items, function->entries.count);
	if (is_worth_adding(function, count))
		add_up(function, trees, scratch);
	else
		ARRAY_APPEND(function->entries, trees.first, count);
	atomic_store_explicit(&function->busy, false, memory_order_release);
}

void samples_add(struct sample_store *store, struct name_table *names, const struct record *record)
{
	assert(record->type == RECORD_SYMBOL);
	keyset_add(&store->symbols, name_table_add(names, &record->name));
}

static int compare_functions(const void *left, const void *right)
{
	return compare_sample_keys(&(*(struct sample_function *const *)left)->key,
				   &(*(struct sample_function *const *)right)->key);
}

static void sort_functions(struct sample_store *store)
{
	if (store->index.count) {
		ARRAY_SORT(store->functions, compare_functions);
		return;
	}
	for (size_t name = 0, count = 0; name < store->plain.count; name++)
		if (store->plain.items[name])
			store->functions.items[count++] = store->plain.items[name];
}

bool samples_finish(struct sample_store *store)
{
	bool overflowed = false;

	sort_functions(store);
	index_reset(&store->index);
	store->first_named.count = 0;
	store->entry_count = 0;
	for (size_t i = 0; i < store->functions.count; i++) {
		struct sample_function *function = store->functions.items[i];

		function->position = (uint32_t)i;
		if (function->key.depth)
			index_add(&store->index, key_hash(function->key), i);
		if (function->added < function->entries.count)
			add_up(function, (struct entry_range){ 0 }, &store->scratch);
		ARRAY_EXTEND(store->first_named, (size_t)function->key.name + 1);
		if (!store->first_named.items[function->key.name])
			store->first_named.items[function->key.name] = (uint32_t)i + 1;
		store->entry_count += function->entries.count;
		overflowed |= function->overflowed;
	}
	return overflowed;
}

static size_t first_named(const struct sample_store *store, name_id name)
{
	return name < store->first_named.count ? (size_t)store->first_named.items[name] - 1
					       : NO_FUNCTION;
}

bool samples_have(const struct sample_store *store, const struct name_table *names, name_id name)
{
	(void)names;
	return first_named(store, name) != NO_FUNCTION ||
	       keyset_find(&store->symbols, name) != NO_KEY;
}

int samples_walk(const struct sample_store *store, const struct name_table *names, name_id name,
		 struct sink *sink, struct report *report)
{
	for (size_t i = first_named(store, name);
	     i < store->functions.count && store->functions.items[i]->key.name == name; i++) {
		const struct sample_function *function = store->functions.items[i];
		struct sample_batch batch = { names, function->key, range_of(&function->entries),
					      0 };

		if (sink_put_samples(sink, &batch, report) < 0)
			return -1;
	}
	if (keyset_find(&store->symbols, name) == NO_KEY)
		return 0;
	return sink_put(sink,
			&(struct record){ .type = RECORD_SYMBOL, .name = *name_at(names, name) },
			report);
}

void samples_free(struct sample_store *store)
{
	for (size_t i = 0; i < store->functions.count; i++)
		free(store->functions.items[i]->entries.items);
	free((void *)store->functions.items);
	free((void *)store->plain.items);
	free(store->first_named.items);
	index_free(&store->index);
	keyset_free(&store->symbols);
	arena_free(&store->arena);
	tree_scratch_free(&store->scratch);

	*store = (struct sample_store){ 0 };
}
