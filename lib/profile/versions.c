#include "profile/versions.h"

#include "profile/counters.h"
#include "profile/counters_walk.h"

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
	counters_add_batch(mover->store, mover->names,
			   &(struct counter_batch){ .funcs = batch->funcs, .count = batch->count });
	return 0;
}

void join_old_spellings(struct counter_store *store, struct name_table *names,
			const struct kinds *kinds)
{
	struct mover mover = { { .put = null_sink().put, .put_counters = move_funcs },
			       store,
			       names,
			       name_of_hash(0) };
	struct arena scratch = { 0 };
	bool has_old = false;

	for (size_t i = 0; i < kinds->counters.count; i++)
		has_old |= version_has_old_spelling(kinds->counters.items[i].source_version);
	for (name_id id = 0; has_old && id < name_table_size(names); id++) {
		struct name old = name_in_old_spelling(*name_at(names, id), &scratch);
		name_id lost =
			old.hash || !name_has_text(&old) ? NO_NAME : name_table_find(names, &old);

		if (funcs_named(store, lost) && !name_has_text(name_at(names, lost))) {
			mover.to = *name_at(names, id);
			counters_walk(store, names, lost, &mover.sink, NULL);
			store->by_name.items[lost] = NULL;
		}
		arena_reset(&scratch);
	}
	arena_free(&scratch);
}

unsigned bitmap_eras_of(const struct counter_store *store)
{
	unsigned eras = 0;

	for (size_t name = 0; store->has_bitmaps && name < store->by_name.count; name++)
		for (const struct func *func = funcs_named(store, name); func; func = func->next)
			if (func->extras && func->extras->attachments &&
			    func->extras->attachments->type == RECORD_BITMAP)
				eras |= func->bitmap_eras;
	return eras;
}

/* A function may rightly have a second record, if that is context-sensitive. */
static bool changed_hash(const struct func *first)
{
	const struct func *seen[2] = { NULL, NULL };

	for (const struct func *f = first; f; f = f->next) {
		const struct func **other = &seen[hash_is_cs(f->hash)];

		if (!f->arrays || !(f->arrays->traits.flags & FLAG_IR))
			continue;
		if (*other && !versions_share_a_release((*other)->arrays->traits.source_version,
							f->arrays->traits.source_version))
			return true;
		*other = f;
	}
	return false;
}

void warn_of_changed_hashes(const struct counter_store *store, const struct name_table *names,
			    struct report *report)
{
	const struct name *example = NULL;
	size_t count = 0;

	for (size_t i = 0; i < store->same_name.count; i++) {
		const struct func *func = store->same_name.items[i];
		const struct name *name = name_at(names, func->name);

		if (funcs_named(store, func->name) != func || !changed_hash(func))
			continue;
		if (count++ == 0 || name_compare(name, example) < 0)
			example = name;
	}
	if (count)
		report_warning(
			report,
			"kept apart the hashes that different versions give %zu function%s, such as %s; a compiler uses only its own",
			count, plural(count), name_excerpt(example).text);
}
