#include "ops/counter_diff.h"

#include "base/sort.h"
#include "base/threads.h"
#include "ops/matching.h"
#include "ops/shares.h"

/* Each kept name has space for its change's size before it, and changes sort as these strings do. */
enum { SIZE_BYTES = sizeof(uint64_t) };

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
	unsigned char *key = arena_allocate(&diff->names, SIZE_BYTES + name->text.len);

	change.name.text.data = memcpy(key + SIZE_BYTES, name->text.data, name->text.len);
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

struct join {
	struct counter_diff *groups;
	double totals[2];
};

static unsigned char *key_of(const struct change *change)
{
	return (unsigned char *)change->name.text.data - SIZE_BYTES;
}

/* Doubles that are not negative have the order of their bits. The largest is to come first. */
static void store_size(const struct change *change)
{
	double size = change_size(change);
	uint64_t bits;

	memcpy(&bits, &size, sizeof bits);
	store_le64(key_of(change), swap64(~bits));
}

static void finish_group(size_t number, void *context)
{
	const struct join *join = context;
	const double *totals = join->totals;
	struct counter_diff *group = &join->groups[number];
	double similarity = 0;
	size_t kept = 0;

	for (size_t i = 0; i < group->common.count; i++)
		similarity += common_share(group->common.items[i].counts[0],
					   group->common.items[i].counts[1], totals);
	for (size_t i = 0; i < group->changes.count; i++) {
		struct change change = group->changes.items[i];

		for (int side = 0; side < 2; side++)
			change.shares[side] =
				totals[side] > 0 ? change.shares[side] / totals[side] : 0;
		if (change.kind == CHANGE_LOST && change.shares[1] > change.shares[0])
			change.kind = CHANGE_GAINED;
		if (change_is_listed(&change)) {
			store_size(&change);
			group->changes.items[kept++] = change;
		}
	}
	group->changes.count = kept;
	group->similarity = similarity;
}

static change_list sort_changes(const struct counter_diff *groups, size_t count, unsigned threads)
{
	ARRAY(const struct change *) all = { 0 };
	change_list sorted = { 0 };

	for (const struct counter_diff *group = groups; group < groups + count; group++)
		for (size_t i = 0; i < group->changes.count; i++)
			ARRAY_PUSH(all, &group->changes.items[i]);
	struct sort_item *keys = allocate(all.count, sizeof *keys);

	for (size_t i = 0; i < all.count; i++)
		keys[i] = sort_item(
			bytes_of(key_of(all.items[i]), SIZE_BYTES + all.items[i]->name.text.len),
			i);
	sort_strings(keys, all.count, threads);
	ARRAY_RESERVE(sorted, all.count);
	for (size_t i = 0; i < all.count; i++)
		ARRAY_PUSH(sorted, *all.items[keys[i].id]);
	free(keys);
	free((void *)all.items);
	return sorted;
}

double counter_diff_join(struct counter_diff *groups, size_t count, unsigned threads,
			 change_list *changes)
{
	struct join join = { .groups = groups };
	double similarity = 0;

	for (size_t i = 0; i < count; i++)
		for (int side = 0; side < 2; side++)
			join.totals[side] += groups[i].totals[side];
	share_out(count, threads, finish_group, &join);
	for (size_t i = 0; i < count; i++)
		similarity += groups[i].similarity;
	*changes = sort_changes(groups, count, threads);
	return similarity;
}

void counter_diff_free(struct counter_diff *diff)
{
	free(diff->common.items);
	free(diff->changes.items);
	arena_free(&diff->names);
}
