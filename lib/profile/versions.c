#include "profile/versions.h"

void find_old_spellings(struct profile *profile)
{
	struct arena scratch = { 0 };
	bool has_old = false;

	for (size_t i = 0; i < profile->kinds.counters.count; i++)
		has_old |=
			version_has_old_spelling(profile->kinds.counters.items[i].source_version);
	for (name_id id = 0; has_old && id < name_table_size(&profile->names); id++) {
		struct name old = name_in_old_spelling(*name_at(&profile->names, id), &scratch);
		name_id lost = old.hash || !name_has_text(&old)
				       ? NO_NAME
				       : name_table_find(&profile->names, &old);

		if (lost != NO_NAME && !name_has_text(name_at(&profile->names, lost)))
			counters_move(&profile->counters, lost, id);
		arena_reset(&scratch);
	}
	arena_free(&scratch);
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

void warn_of_changed_hashes(const struct profile *profile, struct report *report)
{
	const struct counter_store *store = &profile->counters;
	const struct name *example = NULL;
	size_t count = 0;

	for (size_t i = 0; i < store->same_name.count; i++) {
		const struct func *func = store->same_name.items[i];
		const struct name *name = name_at(&profile->names, func->name);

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
