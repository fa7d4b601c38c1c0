#include "ops/partition.h"

#include "base/index.h"
#include "base/number.h"
#include "base/threads.h"

enum {
	FRACTION_BITS = 61 - WEIGHT_BITS, /* so that the sum of two gains fits */
	MOST_ROUNDS = 20,
	DENSITY_BITS = 12,
	SMALLEST_SPLIT = 4,
	NEGLIGIBLE = 100, /* a round that saves less than one part in this many is the last */
};

#define NO_GROUP UINT32_MAX

/* How much of the stretches on either side of a part is in one group. */
struct neighbours {
	int16_t before, after;
};

/* A stretch of the row. Its grouping numbers the items by their positions in it. */
struct part {
	struct grouping grouping;
	struct neighbours *neighbours; /* by group */
	uint32_t *row;
	const uint32_t *harmonics; /* 1 + 1/2 + ... + 1/n, for n up to item_count + 1 */
	unsigned threads;
};

/*
 * A group costs its weight times 1 + 1/2 + ... + 1/n for its n members on each side: the first
 * to go to a side costs most, as it would bring in a page. This makes for fewer pages than
 * the paper's n log n.
 */
struct split {
	const struct grouping *grouping;
	const uint32_t *harmonics;
	unsigned char *sides; /* by item */
	uint32_t *members[2]; /* by side, then group */
	int64_t *gains;       /* by group: of a member leaving the side that is being ranked */
};

struct candidate {
	int64_t gain;
	uint32_t tie_breaker, item;
};

static int64_t group_gain(const struct split *s, size_t group, int from)
{
	const uint32_t *source = &s->harmonics[s->members[from][group]];
	const uint32_t *target = &s->harmonics[s->members[!from][group]];
	int64_t saved = source > s->harmonics ? source[0] - source[-1] : 0;
	int64_t added = target[1] - target[0];

	return (saved - added) * s->grouping->weights[group];
}

/* What the item's changing sides would save now. */
static int64_t item_gain(const struct split *s, size_t item)
{
	const struct grouping *g = s->grouping;
	int64_t gain = 0;

	for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
		gain += group_gain(s, g->groups[i], s->sides[item]);
	return gain;
}

static void change_sides(struct split *s, size_t item)
{
	const struct grouping *g = s->grouping;
	uint32_t *from = s->members[s->sides[item]];
	uint32_t *to = s->members[!s->sides[item]];

	for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++) {
		from[g->groups[i]]--;
		to[g->groups[i]]++;
	}
	s->sides[item] ^= 1;
}

/* Exchange two items if that gains, as earlier exchanges have left things. Returns the gain. */
static int64_t try_exchange(struct split *s, size_t a, size_t b)
{
	int64_t gain = item_gain(s, a);

	change_sides(s, a);
	gain += item_gain(s, b);
	change_sides(s, gain > 0 ? b : a);
	return gain > 0 ? gain : 0;
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left;
	const struct candidate *b = right;

	if (a->gain != b->gain)
		return COMPARE(b->gain, a->gain);
	return a->tie_breaker != b->tie_breaker ? COMPARE(a->tie_breaker, b->tie_breaker)
						: COMPARE(a->item, b->item);
}

/*
 * List a side's items, the largest gain first. Ties are broken pseudo-randomly: in a regular
 * pattern, equivalent items would otherwise always be paired, and no exchange would gain.
 */
static size_t rank_side(struct split *s, int side, unsigned round, struct candidate *list)
{
	const struct grouping *g = s->grouping;
	size_t count = 0;

	for (size_t group = 0; group < g->group_count; group++)
		s->gains[group] = group_gain(s, group, side);
	for (uint32_t item = 0; item < g->item_count; item++) {
		int64_t gain = 0;

		if (s->sides[item] != side)
			continue;
		for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
			gain += s->gains[g->groups[i]];
		list[count++] = (struct candidate){ gain, hash_tag(hash_pair(item, round)), item };
	}
	qsort(list, count, sizeof *list, compare_candidates);
	return count;
}

/* Side 0 has no more items than side 1. Returns the gain. */
static uint64_t run_round(struct split *s, unsigned round, struct candidate *list)
{
	size_t count = rank_side(s, 0, round, list);
	struct candidate *others = list + count;
	uint64_t gain = 0;

	rank_side(s, 1, round, others);
	for (size_t i = 0; i < count && list[i].gain + others[i].gain > 0; i++)
		gain = saturating_add(gain,
				      (uint64_t)try_exchange(s, list[i].item, others[i].item));
	return gain;
}

static void improve(struct split *s, struct candidate *list)
{
	uint64_t total = 0;

	for (unsigned round = 0; round < MOST_ROUNDS; round++) {
		uint64_t gain = run_round(s, round, list);

		total = saturating_add(total, gain);
		if (gain <= total / NEGLIGIBLE)
			break;
	}
}

static size_t side_size(const struct split *s, int side)
{
	return (s->grouping->item_count + (size_t)side) / 2;
}

/* Start from the first half of the listed items against the rest. This uses up the list. */
static struct split split_from(const struct part *part, struct candidate *list)
{
	const struct grouping *g = &part->grouping;
	struct split s = {
		.grouping = g,
		.harmonics = part->harmonics,
		.sides = allocate(g->item_count, sizeof *s.sides),
		.members = { allocate_zeroed(g->group_count, sizeof(uint32_t)),
			     allocate_zeroed(g->group_count, sizeof(uint32_t)) },
		.gains = allocate(g->group_count, sizeof *s.gains),
	};

	for (size_t place = 0; place < g->item_count; place++) {
		size_t item = list[place].item;

		s.sides[item] = place >= side_size(&s, 0);
		for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
			s.members[s.sides[item]][g->groups[i]]++;
	}
	improve(&s, list);
	return s;
}

static uint64_t split_cost(const struct split *s)
{
	uint64_t cost = 0;

	for (int side = 0; side < 2; side++)
		for (size_t group = 0; group < s->grouping->group_count; group++)
			cost += (uint64_t)(s->harmonics[s->members[side][group]] >> 3) *
				s->grouping->weights[group];
	return cost;
}

/* List the items by the weight of the groups that they share with one of them. */
static void rank_by_likeness(const struct grouping *g, size_t model, struct candidate *list)
{
	uint32_t *shared = allocate_zeroed(g->group_count, sizeof *shared);

	for (size_t i = g->starts[model]; i < g->starts[model + 1]; i++)
		shared[g->groups[i]] = g->weights[g->groups[i]];
	for (uint32_t item = 0; item < g->item_count; item++) {
		list[item] = (struct candidate){ .item = item };
		for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
			list[item].gain += shared[g->groups[i]];
	}
	qsort(list, g->item_count, sizeof *list, compare_candidates);
	free(shared);
}

static void split_free(struct split *s)
{
	free(s->sides);
	free(s->members[0]);
	free(s->members[1]);
	free(s->gains);
}

/* Exchanges seldom undo a cut across unrelated groups, so a second start follows one of them. */
static struct split best_split(const struct part *part)
{
	size_t count = part->grouping.item_count;
	struct candidate *list = allocate(count, sizeof *list);
	struct split splits[2];

	for (uint32_t item = 0; item < count; item++)
		list[item].item = item;
	splits[0] = split_from(part, list);
	rank_by_likeness(&part->grouping, count / 2, list);
	splits[1] = split_from(part, list);
	free(list);
	bool better = split_cost(&splits[1]) < split_cost(&splits[0]);

	split_free(&splits[!better]);
	return splits[better];
}

static void part_free(struct part *part)
{
	free(part->grouping.starts);
	free(part->grouping.groups);
	free(part->grouping.weights);
	free(part->neighbours);
}

/* The share of a side's items that are in the group. */
static int16_t density(const struct split *s, int side, size_t group)
{
	uint64_t members = s->members[side][group];

	return (int16_t)((members << DENSITY_BITS) / max_u64(side_size(s, side), 1));
}

/* Pages do not end where parts do, so each side should face the neighbour that it is more like. */
static int front_side(const struct split *s, const struct neighbours *neighbours)
{
	int64_t lean = 0;

	for (size_t group = 0; group < s->grouping->group_count; group++)
		lean += (int64_t)s->grouping->weights[group] *
			(density(s, 1, group) - density(s, 0, group)) *
			(neighbours[group].before - neighbours[group].after) / (1 << DENSITY_BITS);
	return lean ? lean > 0 : s->sides[0];
}

/* Give `half` the items of one side, with their groups under new numbers. */
static void copy_side(const struct split *s, int side, const uint32_t *renumbered,
		      struct grouping *half)
{
	const struct grouping *g = s->grouping;
	size_t length = 0;

	half->starts[0] = 0;
	for (size_t item = 0; item < g->item_count; item++) {
		if (s->sides[item] != side)
			continue;
		for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
			if (renumbered[g->groups[i]] != NO_GROUP)
				half->groups[length++] = renumbered[g->groups[i]];
		half->starts[++half->item_count] = length;
	}
}

/* One side as a part, without the groups that have one of its items or all of them. */
static struct part half_of(const struct part *part, const struct split *s, int side, bool in_front)
{
	size_t group_count = part->grouping.group_count;
	uint32_t *renumbered = allocate(group_count, sizeof *renumbered);
	struct part half = { .grouping.weights = allocate(group_count, sizeof(uint32_t)),
			     .neighbours = allocate(group_count, sizeof *half.neighbours),
			     .row = part->row + (in_front ? 0 : side_size(s, !side)),
			     .harmonics = part->harmonics,
			     .threads = (part->threads + 1) / 2 };
	size_t length = 0;

	for (size_t group = 0; group < group_count; group++) {
		uint32_t members = s->members[side][group];
		struct neighbours *around = &half.neighbours[half.grouping.group_count];

		renumbered[group] = NO_GROUP;
		if (members < 2 || members == side_size(s, side))
			continue;
		*around = part->neighbours[group];
		*(in_front ? &around->after : &around->before) = density(s, !side, group);
		renumbered[group] = (uint32_t)half.grouping.group_count++;
		half.grouping.weights[renumbered[group]] = part->grouping.weights[group];
		length += members;
	}
	half.grouping.starts = allocate(side_size(s, side) + 1, sizeof(size_t));
	half.grouping.groups = allocate(length, sizeof(uint32_t));
	copy_side(s, side, renumbered, &half.grouping);
	free(renumbered);
	return half;
}

/* Bring one side to the front, keeping the order within each. */
static void separate(const struct split *s, int side, uint32_t *row)
{
	uint32_t *rest = allocate(side_size(s, !side), sizeof *rest);
	size_t front = 0;
	size_t back = 0;

	for (size_t item = 0; item < s->grouping->item_count; item++)
		if (s->sides[item] == side)
			row[front++] = row[item];
		else
			rest[back++] = row[item];
	memcpy(row + front, rest, back * sizeof *rest);
	free(rest);
}

/* Order one of the parts, and free it. */
static void arrange(size_t which, void *parts)
{
	struct part *part = (struct part *)parts + which;
	size_t count = part->grouping.item_count;

	if (count < SMALLEST_SPLIT || part->grouping.group_count == 0) {
		part_free(part);
		return;
	}
	struct split s = best_split(part);
	int front = front_side(&s, part->neighbours);
	struct part halves[2] = { half_of(part, &s, front, true),
				  half_of(part, &s, !front, false) };

	separate(&s, front, part->row);
	split_free(&s);
	part_free(part);
	share_out(2, threads_for(count, part->threads), arrange, halves);
}

void partition(struct grouping *grouping, unsigned threads, uint32_t *row)
{
	uint32_t *harmonics = allocate_zeroed(grouping->item_count + 2, sizeof *harmonics);
	struct neighbours *ends = allocate(grouping->group_count, sizeof *ends);
	struct part whole = { *grouping, ends, row, harmonics, threads };

	/* As if every group lay before the row, which draws the items of many groups to the front. */
	for (size_t group = 0; group < grouping->group_count; group++)
		ends[group] = (struct neighbours){ 1 << DENSITY_BITS, 0 };
	for (uint32_t n = 1; n <= grouping->item_count + 1; n++)
		harmonics[n] = harmonics[n - 1] + (1U << FRACTION_BITS) / n;
	for (uint32_t item = 0; item < grouping->item_count; item++)
		row[item] = item;
	arrange(0, &whole);
	free(harmonics);
	*grouping = (struct grouping){ 0 };
}
