#include "ops/graft_plan.h"

#include "ops/mangled.h"
#include "ops/matching.h"
#include "ops/shares.h"

struct name graft_new_name(const struct graft_plan *plan, struct name name)
{
	uint32_t id = keyset_find(&plan->renamed, name_hash(&name));

	return id == NO_KEY ? name : plan->renames.items[id].to;
}

static uint64_t key_of(const struct name *name, uint64_t hash)
{
	return hash_pair(hash_pair(name_hash(name), 0), hash);
}

static struct graft_function *find(const struct graft_side *side, const struct name *name,
				   uint64_t hash)
{
	uint32_t id = keyset_find(&side->keys, key_of(name, hash));

	return id == NO_KEY ? NULL : &side->functions.items[id];
}

struct graft_function *graft_owner(const struct graft_plan *plan, int side,
				   const struct record *record)
{
	return find(&plan->sides[side], &record->name, record->hash & ~plan->ignored_bits);
}

struct collector {
	struct sink sink;
	struct graft_plan *plan;
	int side;
};

static void add_function(struct graft_plan *plan, struct graft_side *side,
			 const struct record *record)
{
	size_t id =
		keyset_add(&side->keys, key_of(&record->name, record->hash & ~plan->ignored_bits));
	struct graft_function function = {
		.name = record->name,
		.hash = record->hash,
		.traits = record->traits,
		.counters = arena_copy(&plan->arena, record->counters,
				       record->counter_count * sizeof *record->counters),
		.counter_count = record->counter_count,
		.part = part_of(record),
	};

	for (size_t i = 0; i < record->counter_count; i++)
		function.sum += (double)record->counters[i];
	side->totals[function.part] += function.sum;
	/* A compiler's profile holds one number of counters for a hash: the busiest stands. */
	if (id == side->functions.count)
		ARRAY_PUSH(side->functions, function);
	else if (function.sum > side->functions.items[id].sum)
		side->functions.items[id] = function;
}

static int collect(struct sink *sink, const struct record *given, struct report *report)
{
	const struct collector *self = (struct collector *)sink;
	struct graft_side *side = &self->plan->sides[self->side];
	struct record record = *given;

	(void)report;
	if (self->side == OLD)
		record.name = graft_new_name(self->plan, record.name);
	if (record.type == RECORD_FUNC || record.type == RECORD_VTNAME)
		keyset_add(&side->names, name_hash(&record.name));
	if (record.type == RECORD_FUNC)
		add_function(self->plan, side, &record);
	if (record.type == RECORD_BITMAP) {
		struct graft_function *owner = graft_owner(self->plan, self->side, &record);

		if (owner)
			owner->bitmap_len = record.bytes.len;
	}
	side->has_traces |= record.type == RECORD_TRACE;
	return 0;
}

static bool has_run(const struct graft_function *function)
{
	return function->sum > 0 || function->traits.pseudo_count != NOT_PSEUDO;
}

/*
 * An IR-level hash covers the flow graph, but not which of its edges have the counters, and
 * releases choose differently. That shows as counts in other proportions, or where there were none.
 * A run that did little of the function's usual work is no witness.
 */
static bool counts_other_edges(const struct graft_plan *plan, const struct graft_function *old,
			       const struct graft_function *new)
{
	const double least_overlap = 0.9;
	const double least_work = 0.25;
	const double sums[2] = { old->sum, new->sum };
	version_id from = old->traits.source_version;
	version_id to = new->traits.source_version;
	double overlap = 0;

	if (!(new->traits.flags & FLAG_IR) || from == NO_VERSION || to == NO_VERSION ||
	    versions_share_a_release(from, to) || old->sum <= 0 || new->sum <= 0)
		return false;
	if (new->sum / plan->sides[NEW].totals[new->part] <
	    least_work * old->sum / plan->sides[OLD].totals[old->part])
		return false;
	for (size_t i = 0; i < old->counter_count; i++) {
		if (new->counters[i] && !old->counters[i])
			return true;
		overlap += common_share(old->counters[i], new->counters[i], sums);
	}
	return overlap < least_overlap;
}

/* Of two functions with one name and hash. */
static bool fits(const struct graft_plan *plan, const struct graft_function *old,
		 const struct graft_function *new)
{
	return old->counter_count == new->counter_count && old->part == new->part &&
	       memcmp(old->traits.sites, new->traits.sites, sizeof old->traits.sites) == 0 &&
	       old->bitmap_len == new->bitmap_len &&
	       (!old->bitmap_len || version_bitmap_era(old->traits.source_version) ==
					    version_bitmap_era(new->traits.source_version)) &&
	       (has_run(old) || !has_run(new)) && !counts_other_edges(plan, old, new);
}

/* The functions of one name in one part, whatever their hashes. */
struct name_group {
	double sums[2], kept_sums[2];
	bool is_present[2], has_run[2];
	size_t idle[2]; /* those without a partner that did not run */
	enum part part;
};

struct name_groups {
	struct keyset keys;
	ARRAY(struct name_group) groups;
	struct buffer stem;
};

/* Instances of a Rust generic whose hashes changed cannot be told apart, so they share a name. */
static struct name_group *group_of(struct name_groups *by_name, const struct graft_plan *plan,
				   int side, const struct graft_function *function)
{
	struct name name = function->name;

	if (name_has_text(&name) &&
	    keyset_find(&plan->sides[!side].names, name_hash(&name)) == NO_KEY) {
		by_name->stem.len = 0;
		put_without_rust_hashes(&by_name->stem, without_file(name.text));
		if (by_name->stem.len < without_file(name.text).len)
			name = name_of(buffer_bytes(&by_name->stem));
	}
	size_t id = keyset_add(&by_name->keys, key_of(&name, function->part));

	ARRAY_EXTEND(by_name->groups, id + 1);
	return &by_name->groups.items[id];
}

static void group_by_name(struct name_groups *by_name, const struct graft_plan *plan)
{
	for (int side = OLD; side <= NEW; side++) {
		for (size_t i = 0; i < plan->sides[side].functions.count; i++) {
			const struct graft_function *function =
				&plan->sides[side].functions.items[i];
			struct name_group *group = group_of(by_name, plan, side, function);

			group->part = function->part;
			group->is_present[side] = true;
			group->has_run[side] |= has_run(function);
			group->idle[side] += !function->partner && !has_run(function);
			group->sums[side] += function->sum;
			group->kept_sums[side] += function->partner ? function->sum : 0;
		}
	}
}

static void pair_fitting(struct graft_plan *plan)
{
	for (size_t i = 0; i < plan->sides[NEW].functions.count; i++) {
		struct graft_function *new = &plan->sides[NEW].functions.items[i];
		struct graft_function *old =
			find(&plan->sides[OLD], &new->name, new->hash & ~plan->ignored_bits);

		if (old && fits(plan, old, new)) {
			old->partner = new;
			new->partner = old;
		}
	}
}

static enum supplier choose_supplier(const struct graft_function *function, int side,
				     const struct name_group *group)
{
	if (function->partner)
		return SUPPLIER_OLD;
	if (!group->is_present[NEW])
		return SUPPLIER_GONE;
	if (side == NEW ? has_run(function)
			: group->has_run[NEW] && group->idle[NEW] <= group->idle[OLD])
		return SUPPLIER_NEW;
	/* A short run cannot show that a function is cold, unless the old profile agrees. */
	return group->is_present[OLD] && !group->has_run[OLD] ? SUPPLIER_NEW : SUPPLIER_NEITHER;
}

/* What one function says of the factor, and how much that counts. */
struct vote {
	const double *sums;
	double weight;
};

static int compare_votes(const void *left, const void *right)
{
	const double *a = ((const struct vote *)left)->sums;
	const double *b = ((const struct vote *)right)->sums;

	return COMPARE(a[OLD] / a[NEW], b[OLD] / b[NEW]);
}

/* Of two positive sums. */
static struct fraction ratio_of(const double sums[2])
{
	double old = sums[OLD];
	double new = sums[NEW];

	while (old >= 0x1p64 || new >= 0x1p64) {
		old /= 2;
		new /= 2;
	}
	return (struct fraction){ max_u64((uint64_t)old, 1), max_u64((uint64_t)new, 1) };
}

/*
 * The median of the functions' ratios, each weighted by the lesser of its two shares: start-up
 * code, which looms large in a short run, and work that only one run did cannot sway it.
 * Returns false, and leaves *factor, unless those functions have more than `least_share` of the
 * old counts.
 */
static bool median_factor(const struct name_groups *by_name, enum part part, const double totals[2],
			  bool only_kept, double least_share, struct fraction *factor)
{
	ARRAY(struct vote) votes = { 0 };
	double old_share = 0;
	double weight = 0;

	for (size_t i = 0; i < by_name->groups.count; i++) {
		const struct name_group *group = &by_name->groups.items[i];
		const double *sums = only_kept ? group->kept_sums : group->sums;

		if (group->part != part || sums[OLD] <= 0 || sums[NEW] <= 0)
			continue;
		double shares[2] = { sums[OLD] / totals[OLD], sums[NEW] / totals[NEW] };
		struct vote vote = { sums, shares[shares[NEW] < shares[OLD]] };

		ARRAY_PUSH(votes, vote);
		old_share += shares[OLD];
		weight += vote.weight;
	}
	ARRAY_SORT(votes, compare_votes);
	weight /= 2;
	for (size_t i = 0; old_share > least_share && i < votes.count && weight > 0; i++) {
		*factor = ratio_of(votes.items[i].sums);
		weight -= votes.items[i].weight;
	}
	free(votes.items);
	return old_share > least_share;
}

static struct fraction factor_of(const struct graft_plan *plan, const struct name_groups *by_name,
				 enum part part, struct fraction fallback)
{
	const double least_share = 0.01;
	const double totals[2] = { plan->sides[OLD].totals[part], plan->sides[NEW].totals[part] };
	struct fraction factor = fallback;

	/* Coverage says whether code ran, not how often. */
	if (totals[OLD] <= 0 || totals[NEW] <= 0 ||
	    plan->sides[NEW].functions.items[0].traits.flags & (FLAG_BYTE | FLAG_ENTRY_ONLY))
		return fallback;
	if (median_factor(by_name, part, totals, true, least_share, &factor) ||
	    median_factor(by_name, part, totals, false, least_share, &factor))
		return factor;
	return ratio_of(totals);
}

void graft_plan_make(struct graft_plan *plan, const struct profile *const both[2], unsigned threads)
{
	struct collector collector = { .sink = { .put = collect }, .plan = plan };
	struct name_groups by_name = { 0 };
	bool is_plain = profile_has_part(both[OLD], PART_COUNTERS);

	plan->ignored_bits = hash_bits_to_ignore(both[OLD], both[NEW]);
	plan->renames = find_renames(both, is_plain ? PART_COUNTERS : PART_CS_COUNTERS, threads);
	for (size_t i = 0; i < plan->renames.count; i++)
		keyset_add(&plan->renamed, name_hash(&plan->renames.items[i].from));
	for (collector.side = OLD; collector.side <= NEW; collector.side++)
		profile_walk(both[collector.side], threads, &collector.sink, NULL);
	pair_fitting(plan);
	group_by_name(&by_name, plan);
	for (int side = OLD; side <= NEW; side++) {
		for (size_t i = 0; i < plan->sides[side].functions.count; i++) {
			struct graft_function *function = &plan->sides[side].functions.items[i];
			const struct name_group *group = group_of(&by_name, plan, side, function);

			function->supplier = choose_supplier(function, side, group);
			function->namesake_ran = group->has_run[NEW];
		}
	}
	plan->factors[PART_COUNTERS] =
		factor_of(plan, &by_name, PART_COUNTERS, (struct fraction){ 1, 1 });
	plan->factors[PART_CS_COUNTERS] =
		factor_of(plan, &by_name, PART_CS_COUNTERS, plan->factors[PART_COUNTERS]);
	keyset_free(&by_name.keys);
	free(by_name.groups.items);
	buffer_free(&by_name.stem);
}

void graft_plan_free(struct graft_plan *plan)
{
	for (int side = OLD; side <= NEW; side++) {
		free(plan->sides[side].functions.items);
		keyset_free(&plan->sides[side].keys);
		keyset_free(&plan->sides[side].names);
	}
	free(plan->renames.items);
	keyset_free(&plan->renamed);
	arena_free(&plan->arena);
}
