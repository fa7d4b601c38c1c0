#include "ops/renames_pool.h"

#include "ops/mangled.h"

static void take_apart(struct candidate *candidate, struct buffer *scratch, struct arena *arena)
{
	struct bytes text = candidate->change->name.text;
	struct bytes function = without_file(text);
	struct bytes stem = function;

	stem.len = bytes_find(stem, ".llvm.");
	stem.len = bytes_find(stem, UNIQUE_MARK);
	candidate->suffix = bytes_after(function, stem.len);
	scratch->len = 0;
	put_without_rust_hashes(scratch, stem);
	candidate->pieces[PIECE_STEM] =
		scratch->len == stem.len ? stem : arena_keep(arena, buffer_bytes(scratch));
	candidate->pieces[PIECE_FILE] = bytes_of(text.data, text.len - function.len);
}

struct pool pool_of(const change_list *functions)
{
	struct pool pool = { 0 };
	struct buffer scratch = { 0 };

	for (size_t i = 0; i < functions->count; i++) {
		const struct change *change = &functions->items[i];
		struct candidate candidate = { .change = change,
					       .side = change->kind == CHANGE_ADDED };

		if (name_has_text(&change->name))
			take_apart(&candidate, &scratch, &pool.arena);
		if (change->kind == CHANGE_ADDED || change->kind == CHANGE_REMOVED)
			ARRAY_PUSH(pool.changed, candidate);
		else
			ARRAY_PUSH(pool.kept, candidate);
	}
	buffer_free(&scratch);
	return pool;
}

void pool_free(struct pool *pool)
{
	free(pool->changed.items);
	free(pool->kept.items);
	arena_free(&pool->arena);
}

struct group *grouping_add(struct grouping *grouping, uint64_t key, struct candidate *candidate)
{
	size_t id = keyset_add(&grouping->keys, key);

	ARRAY_EXTEND(grouping->groups, id + 1);
	struct group *group = &grouping->groups.items[id];

	group->counts[candidate->side]++;
	group->members[candidate->side] = candidate;
	return group;
}

void grouping_free(struct grouping *grouping)
{
	keyset_free(&grouping->keys);
	free(grouping->groups.items);
}

void pair_couple(const struct group *group)
{
	struct candidate *const *members = group->members;

	if (!is_couple(group) || members[0]->partner || members[1]->partner)
		return;
	members[0]->partner = members[1];
	members[1]->partner = members[0];
}

size_t shared_start(struct bytes a, struct bytes b)
{
	size_t len = 0;

	while (len < a.len && len < b.len && a.data[len] == b.data[len])
		len++;
	return len;
}

size_t shared_end(struct bytes a, struct bytes b)
{
	size_t len = 0;

	while (len < a.len && len < b.len && a.data[a.len - len - 1] == b.data[b.len - len - 1])
		len++;
	return len;
}
