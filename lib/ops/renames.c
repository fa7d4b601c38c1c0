#include "ops/renames.h"

#include "ops/mangled.h"
#include "ops/renames_rules.h"

enum {
	COMMON_SHAPE = 3, /* this many other functions with a structure make it no evidence */
	LARGE = 16,       /* from this many blocks on, structures do not agree by chance */
};

static void pair_by_stem(struct pool *pool)
{
	struct grouping by_stem = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];

		if (!c->partner && name_has_text(&c->change->name))
			grouping_add(
				&by_stem,
				hash_pair(c->change->structure, hash_bytes(c->pieces[PIECE_STEM])),
				c);
	}
	for (size_t i = 0; i < by_stem.groups.count; i++)
		pair_couple(&by_stem.groups.items[i]);
	grouping_free(&by_stem);
}

/* Do the functions' own names share two thirds of the longer one, or is one the other extended? */
static bool are_related(struct bytes old_stem, struct bytes new_stem)
{
	enum { SHORTEST_WORD = 4 };
	struct bytes a = unqualified_name(old_stem);
	struct bytes b = unqualified_name(new_stem);
	size_t shared = shared_start(a, b) + shared_end(a, b);

	/* Many classes have a method of one name. */
	if (bytes_equal(a, b))
		return shared_start(old_stem, new_stem) >= (size_t)(a.data - old_stem.data) + a.len;
	return shared >= SHORTEST_WORD &&
	       (shared >= min_u64(a.len, b.len) || 3 * shared >= 2 * max_u64(a.len, b.len));
}

/*
 * May two functions be one, given only that no other removed or added function has their
 * structure? `others` in both profiles have it; `unpaired` counts those of their size that have no partner.
 */
static bool is_plausible(struct candidate *const pair[2], size_t others, const size_t unpaired[2])
{
	struct bytes a = pair[0]->pieces[PIECE_STEM];
	struct bytes b = pair[1]->pieces[PIECE_STEM];
	uint64_t blocks = pair[0]->change->blocks;

	/* All instances of a template have one structure, and small templates resemble each other. */
	if ((a.len && is_template_instance(a)) || (b.len && is_template_instance(b)))
		return false;
	if (a.len && b.len && are_related(a, b))
		return true;
	if (a.len && b.len && !bytes_equal(signature_of(a), signature_of(b)))
		return false;
	return others < COMMON_SHAPE &&
	       (blocks >= LARGE || (uint64_t)unpaired[0] * unpaired[1] <= UINT64_C(4) << blocks);
}

static void pair_by_structure(struct pool *pool)
{
	struct grouping by_structure = { 0 };
	size_t unpaired[LARGE + 1][2] = { 0 };

	for (size_t i = 0; i < pool->changed.count; i++) {
		struct candidate *c = &pool->changed.items[i];

		if (!is_trivial(c))
			grouping_add(&by_structure, c->change->structure, c);
		unpaired[min_u64(c->change->blocks, LARGE)][c->side] += !c->partner;
	}
	size_t *others = allocate_zeroed(by_structure.groups.count, sizeof *others);

	for (size_t i = 0; i < pool->kept.count; i++) {
		uint32_t id =
			keyset_find(&by_structure.keys, pool->kept.items[i].change->structure);

		if (id != NO_KEY)
			others[id]++;
	}
	for (size_t i = 0; i < by_structure.groups.count; i++) {
		const struct group *group = &by_structure.groups.items[i];

		if (is_couple(group) &&
		    is_plausible(group->members, others[i],
				 unpaired[min_u64(group->members[0]->change->blocks, LARGE)]))
			pair_couple(group);
	}
	free(others);
	grouping_free(&by_structure);
}

rename_list find_renames(const struct profile *const both[2], enum part part, unsigned threads)
{
	change_list functions = list_functions(both, part, true, threads);
	struct pool pool = pool_of(&functions);
	rename_list renames = { 0 };

	pair_by_stem(&pool);
	pair_by_rules(&pool);
	/* A function may have followed a rule and also moved to another file. */
	pair_by_stem(&pool);
	pair_by_structure(&pool);
	for (size_t i = 0; i < pool.changed.count; i++) {
		const struct candidate *c = &pool.changed.items[i];

		if (c->partner && c->side == 0)
			ARRAY_PUSH(renames,
				   (struct renamed){ c->change->name, c->partner->change->name });
	}
	ARRAY_SORT(renames, compare_names);
	pool_free(&pool);
	free(functions.items);
	return renames;
}
