#include "profile/samples.h"

#include <sched.h>

static uint64_t key_hash(struct sample_key key)
{
	uint64_t hash = key.name;

	for (size_t i = 0; i < key.depth; i++)
		hash = hash_pair(hash_pair(hash, key.callers[i].name), key.callers[i].location);
	return hash;
}

static int compare_keys(const struct sample_key *a, const struct sample_key *b)
{
	if (a->name != b->name)
		return COMPARE(a->name, b->name);
	for (size_t i = 0; i < a->depth && i < b->depth; i++) {
		const struct caller *x = &a->callers[i];
		const struct caller *y = &b->callers[i];

		if (x->name != y->name)
			return x->hash != y->hash ? COMPARE(x->hash, y->hash)
						  : COMPARE(x->name, y->name);
		if (x->location != y->location)
			return COMPARE(x->location, y->location);
	}
	return COMPARE(a->depth, b->depth);
}

size_t samples_find(const struct sample_store *store, struct sample_key key)
{
	struct index_search search = index_search(&store->index, key_hash(key));

	for (uint32_t id; index_next(&search, &id);)
		if (compare_keys(&store->functions.items[id]->key, &key) == 0)
			return id;
	return NO_FUNCTION;
}

struct sample_function *samples_function(struct sample_store *store, struct sample_key key)
{
	size_t known = samples_find(store, key);

	if (known != NO_FUNCTION)
		return store->functions.items[known];
	struct sample_function *function = arena_zeroed(&store->arena, sizeof *function);

	key.callers = arena_copy(&store->arena, key.callers, key.depth * sizeof *key.callers);
	function->key = key;
	index_add(&store->index, key_hash(key), store->functions.count);
	ARRAY_PUSH(store->functions, function);
	return function;
}

static void add_up(struct sample_function *function, struct entry_range more,
		   struct tree_scratch *scratch)
{
	entry_list *entries = &function->entries;

	scratch->sum.count = 0;
	add_trees(&scratch->sum, range_of(entries), more, &scratch->refs);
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
	return function->entries.count + more - function->added > function->added / 2;
}

void function_add(struct sample_function *function, struct entry_range trees,
		  struct tree_scratch *scratch)
{
	size_t count = (size_t)(trees.end - trees.first);

	while (atomic_exchange(&function->busy, true))
		sched_yield();
	prefetch_entries_of(function->entries.items, function->entries.count);
	if (is_worth_adding(function, count))
		add_up(function, trees, scratch);
	else
		ARRAY_APPEND(function->entries, trees.first, count);
	atomic_store_explicit(&function->busy, false, memory_order_release);
}

void tree_scratch_free(struct tree_scratch *scratch)
{
	free(scratch->sum.items);
	free(scratch->refs.items);
}

static uint64_t frame_location(const struct frame *frame)
{
	return location_of(frame->line, frame->column);
}

/* Records gather in store->pending, which goes to their function when another one starts. */
static void flush_pending(struct sample_store *store)
{
	while (store->path.count)
		close_node(&store->pending, store->path.items[--store->path.count]);
	if (store->latest)
		function_add(store->latest, range_of(&store->pending), &store->scratch);
	store->pending.count = 0;
	store->latest = NULL;
}

static void select_function(struct sample_store *store, struct name_table *names,
			    const struct record *record)
{
	enum { MOST_PENDING = 1 << 16 };

	store->callers.count = 0;
	for (size_t i = 0; i < record->own_frame; i++) {
		name_id name = name_table_add(names, &record->frames[i].name);

		ARRAY_PUSH(store->callers,
			   caller_at(names, name, frame_location(&record->frames[i])));
	}
	struct sample_key key = { name_table_add(names, &record->name), (uint32_t)record->own_frame,
				  store->callers.items };

	if (store->latest && compare_keys(&store->latest->key, &key) == 0 &&
	    store->pending.count < MOST_PENDING)
		return;
	flush_pending(store);
	store->latest = samples_function(store, key);
}

/* Leave the nodes of the record's stack open, and return the last. */
static struct sample_entry *select_node(struct sample_store *store, struct name_table *names,
					const struct record *record)
{
	const struct frame *frames = record->frames + record->own_frame;
	size_t count = record->frame_count - record->own_frame;
	size_t shared = 0;

	for (; shared < count && shared < store->path.count; shared++) {
		const struct sample_entry *node = &store->pending.items[store->path.items[shared]];

		if (details_of(node)->checksum != frames[shared].checksum ||
		    (shared && (node->location != frame_location(&frames[shared - 1]) ||
				!names_equal(name_at(names, node->name), &frames[shared].name))))
			break;
	}
	while (store->path.count > shared)
		close_node(&store->pending, store->path.items[--store->path.count]);
	for (size_t i = shared; i < count; i++) {
		name_id name = i ? name_table_add(names, &frames[i].name) : store->latest->key.name;

		ARRAY_PUSH(store->path,
			   open_node(&store->pending, i ? frame_location(&frames[i - 1]) : 0, name,
				     0, (struct node_details){ .checksum = frames[i].checksum }));
	}
	return &store->pending.items[store->path.items[count - 1]];
}

void samples_add(struct sample_store *store, struct name_table *names, const struct record *record)
{
	if (record->type == RECORD_SYMBOL) {
		keyset_add(&store->symbols, name_table_add(names, &record->name));
		return;
	}
	select_function(store, names, record);
	struct sample_entry *node = select_node(store, names, record);

	if (record->type == RECORD_SAMPLE) {
		node->count = saturating_add(node->count, record->count);
		details_to_change(node)->head =
			saturating_add(details_of(node)->head, record->head);
		merge_sample_traits(&details_to_change(node)->traits, &record->sample);
	} else if (record->type == RECORD_LINE) {
		push_leaf(&store->pending, ENTRY_LINE, record->location, NO_NAME, record->count);
	} else {
		push_leaf(&store->pending, record->type == RECORD_CALL ? ENTRY_CALL : ENTRY_VCALL,
			  record->location, name_table_add(names, record->names), record->count);
	}
}

static int compare_functions(const void *left, const void *right)
{
	return compare_keys(&(*(struct sample_function *const *)left)->key,
			    &(*(struct sample_function *const *)right)->key);
}

void samples_finish(struct sample_store *store)
{
	flush_pending(store);
	ARRAY_SORT(store->functions, compare_functions);
	index_reset(&store->index);
	store->first_named.count = 0;
	for (size_t i = 0; i < store->functions.count; i++) {
		struct sample_function *function = store->functions.items[i];

		index_add(&store->index, key_hash(function->key), i);
		if (function->added < function->entries.count)
			add_up(function, (struct entry_range){ 0 }, &store->scratch);
		ARRAY_EXTEND(store->first_named, (size_t)function->key.name + 1);
		if (!store->first_named.items[function->key.name])
			store->first_named.items[function->key.name] = (uint32_t)i + 1;
	}
}

static size_t first_named(const struct sample_store *store, name_id name)
{
	return name < store->first_named.count ? (size_t)store->first_named.items[name] - 1
					       : NO_FUNCTION;
}

bool samples_have(const struct sample_store *store, name_id name)
{
	return first_named(store, name) != NO_FUNCTION ||
	       keyset_find(&store->symbols, name) != NO_KEY;
}

struct walker {
	const struct name_table *names;
	struct sink *sink;
	struct report *report;
	struct record record;
	frame_list frames;
	ref_list refs;
};

static int put_sample_entry(struct walker *w, const struct sample_entry *entry)
{
	static const enum record_type types[] = { RECORD_LINE, RECORD_CALL, RECORD_SAMPLE,
						  RECORD_VCALL };
	struct record *record = &w->record;

	record->type = types[entry->kind];
	record->frames = w->frames.items;
	record->frame_count = w->frames.count;
	record->count = entry->count;
	record->name_count = entry->kind == ENTRY_CALL || entry->kind == ENTRY_VCALL;
	record->names = record->name_count ? name_at(w->names, entry->name) : NULL;
	if (entry->kind == ENTRY_NODE) {
		record->head = details_of(entry)->head;
		record->sample = details_of(entry)->traits;
	} else {
		record->location = entry->location;
	}
	return sink_put(w->sink, record, w->report);
}

static void set_location(struct frame *frame, uint64_t location)
{
	frame->line = (uint32_t)(location >> 32);
	frame->column = (uint32_t)location;
}

static int walk_node(struct walker *w, const struct sample_entry *node)
{
	ARRAY_PUSH(w->frames, (struct frame){ .name = *name_at(w->names, node->name),
					      .checksum = details_of(node)->checksum });
	int status = details_of(node)->traits.layout ? put_sample_entry(w, node) : 0;
	size_t first = list_in_order(children_of(node), w->names, &w->refs);

	for (size_t i = first, end = w->refs.count; i < end && status == 0; i++) {
		const struct sample_entry *entry = w->refs.items[i].entry;

		set_location(&w->frames.items[w->frames.count - 1],
			     entry->kind == ENTRY_NODE ? entry->location : 0);
		status = entry->kind == ENTRY_NODE ? walk_node(w, entry)
						   : put_sample_entry(w, entry);
	}
	w->refs.count = first;
	w->frames.count--;
	return status;
}

static int walk_function(struct walker *w, const struct sample_function *function)
{
	w->frames.count = 0;
	w->record.own_frame = function->key.depth;
	for (size_t i = 0; i < function->key.depth; i++) {
		ARRAY_PUSH(w->frames,
			   (struct frame){
				   .name = *name_at(w->names, function->key.callers[i].name) });
		set_location(&w->frames.items[i], function->key.callers[i].location);
	}
	EACH_ENTRY (tree, range_of(&function->entries))
		if (walk_node(w, tree) < 0)
			return -1;
	return 0;
}

int samples_walk(const struct sample_store *store, const struct name_table *names, name_id name,
		 struct sink *sink, struct report *report)
{
	if (!samples_have(store, name))
		return 0;
	struct walker w = { names, sink, report, .record.name = *name_at(names, name) };
	int status = 0;

	for (size_t i = first_named(store, name); status == 0 && i < store->functions.count &&
						  store->functions.items[i]->key.name == name;
	     i++)
		status = walk_function(&w, store->functions.items[i]);
	free(w.frames.items);
	free(w.refs.items);
	if (status < 0 || keyset_find(&store->symbols, name) == NO_KEY)
		return status;
	return sink_put(sink, &(struct record){ .type = RECORD_SYMBOL, .name = w.record.name },
			report);
}

void samples_set_flags(struct sample_store *store, unsigned set, unsigned cleared)
{
	for (size_t i = 0; (set || cleared) && i < store->functions.count; i++) {
		entry_list *entries = &store->functions.items[i]->entries;

		for (size_t tree = 0; tree < entries->count; tree += entries->items[tree].size)
			set_tree_flags(&entries->items[tree], set, cleared);
	}
}

void samples_replace(struct sample_store *store, struct sample_store *functions)
{
	samples_finish(functions);
	functions->symbols = store->symbols;
	store->symbols = (struct keyset){ 0 };
	samples_free(store);
	*store = *functions;
}

void samples_free(struct sample_store *store)
{
	for (size_t i = 0; i < store->functions.count; i++)
		free(store->functions.items[i]->entries.items);
	free((void *)store->functions.items);
	free(store->first_named.items);
	index_free(&store->index);
	keyset_free(&store->symbols);
	arena_free(&store->arena);
	tree_scratch_free(&store->scratch);
	free(store->callers.items);
	free(store->pending.items);
	free(store->path.items);
	*store = (struct sample_store){ 0 };
}
