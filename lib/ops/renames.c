#include "ops/renames.h"

#include "ops/diff.h"

static size_t base62_run(struct bytes text, size_t start)
{
	size_t end = start;

	while (end < text.len && ((unsigned)(text.data[end] | 0x20) - 'a' < 26 ||
				  (unsigned)text.data[end] - '0' < 10))
		end++;
	return end < text.len && text.data[end] == '_' ? end + 1 - start : 0;
}

/* How many bytes from `at` on differ between two builds of one Rust program. */
static size_t rust_hash_length(struct bytes text, size_t at)
{
	enum { LEGACY_HASH = sizeof "17h0123456789abcdefE" - 1, LONGEST_BACKREF = 3 };
	struct bytes rest = bytes_after(text, at);

	if (rest.len == LEGACY_HASH && bytes_start_with(rest, "17h"))
		return rest.len;
	if (!bytes_start_with(text, "_R"))
		return 0;
	if (bytes_start_with(rest, "Cs"))
		return base62_run(text, at);
	return rest.data[0] == 'B' && base62_run(text, at + 1) <= LONGEST_BACKREF
		       ? base62_run(text, at)
		       : 0;
}

/* A digest of the name without its path, its suffixes and rustc's hashes. */
static uint64_t stem_of(struct bytes text)
{
	uint64_t stem = 0;

	text = without_file(text);
	text.len = bytes_find(text, ".llvm.");
	text.len = bytes_find(text, UNIQUE_MARK);
	for (size_t at = 0; text.data && at < text.len;) {
		size_t skipped = rust_hash_length(text, at);

		stem = skipped ? stem : hash_pair(stem, text.data[at]);
		at += skipped ? skipped : 1;
	}
	return stem;
}

/* The changes that share a key: how many were removed [0] and added [1], and the last of each. */
struct group {
	size_t counts[2];
	size_t members[2];
};

/* Pair by structure, and perhaps by stem too. partners[i] is a position plus 1, or 0. */
static void pair_up(const change_list *changes, bool by_stem, size_t *partners)
{
	struct group *groups = allocate_zeroed(changes->count, sizeof *groups);
	struct keyset keys = { 0 };

	for (size_t i = 0; i < changes->count; i++) {
		const struct change *change = &changes->items[i];
		bool is_added = change->kind == CHANGE_ADDED;

		if ((!is_added && change->kind != CHANGE_REMOVED) ||
		    (by_stem ? !name_has_text(&change->name) : change->is_trivial))
			continue;
		size_t id = keyset_add(&keys, hash_pair(change->structure,
							by_stem ? stem_of(change->name.text) : 0));

		groups[id].counts[is_added]++;
		groups[id].members[is_added] = i;
	}
	for (size_t id = 0; id < keys.keys.count; id++) {
		const struct group *group = &groups[id];

		for (int side = 0; side < 2 && group->counts[0] == 1 && group->counts[1] == 1;
		     side++)
			partners[group->members[side]] = group->members[!side] + 1;
	}
	free(groups);
	keyset_free(&keys);
}

rename_list find_renames(const struct profile *const both[2], enum part part, unsigned threads)
{
	change_list changes = list_changes(both, part, threads);
	size_t *partners = allocate_zeroed(changes.count, sizeof *partners);
	rename_list renames = { 0 };

	pair_up(&changes, true, partners);
	pair_up(&changes, false, partners);
	for (size_t i = 0; i < changes.count; i++)
		if (partners[i] && changes.items[i].kind == CHANGE_REMOVED)
			ARRAY_PUSH(renames,
				   (struct renamed){ changes.items[i].name,
						     changes.items[partners[i] - 1].name });
	ARRAY_SORT(renames, compare_names);
	free(partners);
	free(changes.items);
	return renames;
}
