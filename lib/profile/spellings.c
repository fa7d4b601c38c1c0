#include "profile/spellings.h"

#include <stdatomic.h>

#include "base/threads.h"
#include "profile/counters.h"
#include "profile/counters_walk.h"

struct aliases {
	struct name_table *names;
	struct keyset old_hashes;
	ARRAY(name_id) new_names; /* by position in `old_hashes` */
	bool lacks_texts;         /* some hash in the sum has no name, and may be an old one */
};

static void add_alias(struct aliases *a, uint64_t old_hash, name_id new_name)
{
	if (keyset_add(&a->old_hashes, old_hash) == a->new_names.count)
		ARRAY_PUSH(a->new_names, new_name);
}

static name_id new_name_of(const struct aliases *a, name_id name)
{
	size_t alias = keyset_find(&a->old_hashes, name_at(a->names, name)->hash);

	return alias == NO_KEY ? name : a->new_names.items[alias];
}

static uint64_t new_hash_of(void *context, uint64_t hash)
{
	const struct aliases *a = context;
	size_t alias = keyset_find(&a->old_hashes, hash);

	return alias == NO_KEY ? hash : name_at(a->names, a->new_names.items[alias])->hash;
}

static uint64_t note_if_unnamed(void *context, uint64_t hash)
{
	struct aliases *a = context;

	a->lacks_texts = a->lacks_texts || !name_table_resolve(a->names, hash).text.data;
	return hash;
}

/* Most sums need no aliases, which threads can tell without changing anything. */
struct search {
	const struct counter_store *counters;
	const struct name_table *names;
	atomic_bool has_old_texts, lacks_texts;
};

static bool are_all_named(const struct name_table *names, const uint64_t *hashes, size_t count)
{
	name_table_prefetch(names, hashes, count, false);
	for (size_t i = 0; i < count; i++)
		if (!name_table_resolve(names, hashes[i]).text.data)
			return false;
	return true;
}

static bool are_targets_named(const struct search *s, struct item_range range)
{
	uint64_t hashes[NAME_BATCH] = { 0 };
	size_t count = 0;

	for (size_t id = range.first; id < range.end; id++) {
		counters_prefetch_ahead(s->counters, id, range.end);
		for (const struct func *f = funcs_named(s->counters, id); f; f = f->next) {
			for (size_t i = 0; f->extras && i < f->extras->value_count; i++) {
				const struct value *value = &f->extras->values[i];

				if (!value->key || value->kind == VALUE_MEMOP)
					continue;
				hashes[count++] = value->key;
				if (count == NAME_BATCH && !are_all_named(s->names, hashes, count))
					return false;
				count %= NAME_BATCH;
			}
		}
	}
	return are_all_named(s->names, hashes, count);
}

static void search_names(struct item_range range, void *context)
{
	struct search *s = context;
	bool has_old_texts = false, lacks_texts = false;

	for (name_id id = (name_id)range.first; id < range.end; id++) {
		lacks_texts |= !name_has_text(name_at(s->names, id));
		has_old_texts |= looks_like_old_static(name_at(s->names, id)->text);
	}
	if (has_old_texts)
		s->has_old_texts = true;
	if (lacks_texts || !are_targets_named(s, range))
		s->lacks_texts = true;
}

static void alias_old_texts(struct aliases *a)
{
	struct arena scratch = { 0 };

	for (name_id id = 0; id < name_table_size(a->names); id++) {
		struct name name = *name_at(a->names, id);

		if (!looks_like_old_static(name.text))
			continue;
		struct name respelled = name_in_new_spelling(name, &scratch);

		add_alias(a, name.hash, name_table_add(a->names, &respelled));
		arena_reset(&scratch);
	}
	arena_free(&scratch);
}

static void alias_old_hashes(struct aliases *a)
{
	struct arena scratch = { 0 };

	for (name_id id = 0; id < name_table_size(a->names); id++) {
		struct name name = *name_at(a->names, id);
		struct name old = name_in_old_spelling(name, &scratch);
		uint64_t hash = name_hash(&old);

		if (hash != name.hash && !name_table_resolve(a->names, hash).text.data)
			add_alias(a, hash, id);
		arena_reset(&scratch);
	}
	arena_free(&scratch);
}

/* Adds the functions that it is given to their own store again, under another name. */
struct mover {
	struct sink sink;
	struct counter_store *store;
	struct name_table *names;
	struct name to;
};

static int move_funcs(struct sink *sink, const struct counter_batch *batch, struct report *report)
{
	struct mover *mover = (struct mover *)sink;

	(void)report;
	for (size_t i = 0; i < batch->count; i++)
		batch->funcs[i].name = mover->to;
	counters_add_batch(mover->store, &mover->store->pool, mover->names,
			   &(struct counter_batch){ .funcs = batch->funcs, .count = batch->count });
	return 0;
}

static void rename_subjects(struct counter_store *store, const struct aliases *a)
{
	struct mover mover = { { .put = null_sink().put, .put_counters = move_funcs },
			       store,
			       a->names,
			       name_of_hash(0) };
	struct keyset vtable_names = { 0 };

	for (name_id id = 0; id < store->by_name.count; id++) {
		if (!funcs_named(store, id) || new_name_of(a, id) == id)
			continue;
		mover.to = *name_at(a->names, new_name_of(a, id));
		counters_walk(store, a->names, id, &mover.sink, NULL);
		store->by_name.items[id] = NULL;
	}
	for (size_t i = 0; i < store->vtable_names.keys.count; i++)
		keyset_add(&vtable_names,
			   new_name_of(a, (name_id)store->vtable_names.keys.items[i]));
	keyset_free(&store->vtable_names);
	store->vtable_names = vtable_names;
}

bool join_old_spellings(struct counter_store *counters, struct run_store *runs,
			struct name_table *names)
{
	struct search search = { counters, names, false, false };

	share_ranges(name_table_size(names), counters->threads, search_names, &search);
	struct aliases a = { .names = names, .lacks_texts = search.lacks_texts };

	if (search.has_old_texts)
		alias_old_texts(&a);
	runs_change_functions(runs, note_if_unnamed, &a);
	if (a.lacks_texts)
		alias_old_hashes(&a);
	if (a.new_names.count) {
		rename_subjects(counters, &a);
		counters_change_targets(counters, new_hash_of, &a);
		runs_change_functions(runs, new_hash_of, &a);
	}
	keyset_free(&a.old_hashes);
	free(a.new_names.items);
	return a.new_names.count != 0;
}
