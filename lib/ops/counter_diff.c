#include "ops/counter_diff.h"

#include "base/sort.h"
#include "ops/matching.h"
#include "ops/similarity.h"

static bool can_be_paired(const struct profile *slice, uint64_t ignored_bits)
{
	const struct counter_store *store = profile_counters(slice);

	for (name_id id = 0; id < name_table_size(profile_names(slice)); id++)
		for (const struct func *f = funcs_named(store, id); f; f = f->next)
			if (!f->arrays || f->arrays->longer || f->hash & ignored_bits ||
			    func_is_cs(&f->arrays->traits, f->hash))
				return false;
	return true;
}

static double sum_of(const struct func *func)
{
	double sum = 0;

	for (; func; func = func->next)
		for (size_t i = 0; i < func->arrays->length; i++)
			sum += (double)func->arrays->counters[i];
	return sum;
}

static void keep_common(struct counter_diff *diff, const struct counter_array *a,
			const struct counter_array *b)
{
	for (size_t i = 0; i < a->length; i++)
		if (a->counters[i] && b->counters[i])
			ARRAY_PUSH(diff->common,
				   (struct count_pair){ { a->counters[i], b->counters[i] } });
}

/* Of one name, in the order of their hashes. Returns whether each has a partner. */
static bool pair_funcs(struct counter_diff *diff, const struct func *a, const struct func *b)
{
	bool all_paired = true;

	while (a && b) {
		int order = COMPARE(a->hash, b->hash);

		if (order == 0 && a->arrays->length == b->arrays->length)
			keep_common(diff, a->arrays, b->arrays);
		else
			all_paired = false;
		a = order <= 0 ? a->next : a;
		b = order >= 0 ? b->next : b;
	}
	return all_paired && !a && !b;
}

static void add_name(struct counter_diff *diff, const struct name *name, const struct func *a,
		     const struct func *b)
{
	struct change change = { .kind = !a                       ? CHANGE_ADDED
					 : !b                     ? CHANGE_REMOVED
					 : pair_funcs(diff, a, b) ? CHANGE_LOST
								  : CHANGE_REHASHED,
				 .name = *name,
				 .shares = { sum_of(a), sum_of(b) } };

	if (change.kind == CHANGE_LOST && change.shares[0] + change.shares[1] == 0)
		return;
	diff->totals[0] += change.shares[0];
	diff->totals[1] += change.shares[1];
	change.name.text = arena_keep(&diff->names, name->text);
	ARRAY_PUSH(diff->changes, change);
}

bool counter_diff_add(struct counter_diff *diff, const struct profile *const slices[2])
{
	uint64_t ignored_bits = hash_bits_to_ignore(slices[0], slices[1]);

	if (!can_be_paired(slices[0], ignored_bits) || !can_be_paired(slices[1], ignored_bits))
		return false;
	for (int side = 0; side < 2; side++) {
		const struct name_table *names = profile_names(slices[side]);
		const struct profile *other = slices[!side];

		for (name_id id = 0; id < name_table_size(names); id++) {
			const struct name *name = name_at(names, id);
			const struct func *funcs[2];

			funcs[side] = funcs_named(profile_counters(slices[side]), id);
			funcs[!side] = funcs_named(profile_counters(other),
						   name_table_find(profile_names(other), name));
			if (funcs[side] && (side == 0 || !funcs[0]))
				add_name(diff, name, funcs[0], funcs[1]);
		}
	}
	return true;
}

static void list_group(const struct counter_diff *group, const double totals[2],
		       change_list *changes)
{
	for (size_t i = 0; i < group->changes.count; i++) {
		struct change change = group->changes.items[i];

		for (int side = 0; side < 2; side++)
			change.shares[side] =
				totals[side] > 0 ? change.shares[side] / totals[side] : 0;
		if (change.kind == CHANGE_LOST && change.shares[1] > change.shares[0])
			change.kind = CHANGE_GAINED;
		if (change_is_listed(&change))
			ARRAY_PUSH(*changes, change);
	}
}

struct place {
	double size;
	uint32_t name_rank, id;
};

static int compare_places(const void *left, const void *right)
{
	const struct place *a = left;
	const struct place *b = right;

	return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->name_rank, b->name_rank);
}

/* Most sizes are tied, and names are slow to compare in pairs, so they are ranked first. */
static void sort_changes(change_list *changes, unsigned threads)
{
	struct sort_item *names = allocate(changes->count, sizeof *names);
	struct place *places = allocate(changes->count, sizeof *places);
	change_list sorted = { 0 };

	for (size_t i = 0; i < changes->count; i++) {
		names[i] = sort_item(changes->items[i].name.text, i);
		places[i] = (struct place){ .size = change_size(&changes->items[i]),
					    .id = (uint32_t)i };
	}
	sort_strings(names, changes->count, threads);
	for (size_t i = 0; i < changes->count; i++)
		places[names[i].id].name_rank = (uint32_t)i;
	qsort(places, changes->count, sizeof *places, compare_places);
	ARRAY_RESERVE(sorted, changes->count);
	for (size_t i = 0; i < changes->count; i++)
		ARRAY_PUSH(sorted, changes->items[places[i].id]);
	free(names);
	free(places);
	free(changes->items);
	*changes = sorted;
}

double counter_diff_join(const struct counter_diff *groups, size_t count, unsigned threads,
			 change_list *changes)
{
	double totals[2] = { 0 };
	double similarity = 0;

	for (size_t i = 0; i < count; i++)
		for (int side = 0; side < 2; side++)
			totals[side] += groups[i].totals[side];
	for (const struct counter_diff *group = groups; group < groups + count; group++) {
		for (size_t i = 0; i < group->common.count; i++)
			similarity += common_share(group->common.items[i].counts[0],
						   group->common.items[i].counts[1], totals);
		list_group(group, totals, changes);
	}
	sort_changes(changes, threads);
	return similarity;
}

void counter_diff_free(struct counter_diff *diff)
{
	free(diff->common.items);
	free(diff->changes.items);
	arena_free(&diff->names);
}
