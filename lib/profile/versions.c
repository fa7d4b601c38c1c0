#include "profile/versions.h"

unsigned bitmap_eras_of(const struct counter_store *store)
{
	unsigned eras = 0;

	for (size_t name = 0; store->pool.has_bitmaps && name < store->by_name.count; name++)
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
			"LLVM releases differ on the hash of %zu function%s, such as %s; the records stay separate, and each compiler uses only its own",
			count, plural(count), name_excerpt(example).text);
}
