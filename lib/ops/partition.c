#include "ops/partition.h"

#include "base/index.h"
#include "base/number.h"
#include "base/threads.h"

enum {
	FRACTION_BITS = 61 - WEIGHT_BITS, /* so that the sum of two gains fits */
	MOST_ROUNDS = 20,
	SMALLEST_SPLIT = 4,
	NEGLIGIBLE = 100, /* a round that saves less than one part in this many is the last */
};

#define NO_GROUP UINT32_MAX

/* A stretch of the row. Its grouping numbers the items by their places in it. */
struct part {
	struct grouping grouping;
	uint32_t *row;
	const uint32_t *reciprocals; /* 1/n, up to one more than the number of items */
	unsigned threads;
};

/*
 * A group costs its weight times 1 + 1/2 + ... + 1/n for its n members on each side: the first
 * to go to a side costs most, as it would bring in a page. This makes for fewer pages than
 * the paper's n log n.
 */
struct split {
	const struct grouping *grouping;
	const uint32_t *reciprocals;
	unsigned char *sides; /* by item */
	uint32_t *members[2]; /* by side, then group */
	int64_t *gains;       /* by group: of a member leaving the side that is being ranked */
};

struct candidate {
	int64_t gain;
	uint32_t lot, item;
};

static int64_t group_gain(const struct split *s, size_t group, int from)
{
	int64_t saved = s->reciprocals[s->members[from][group]];
	int64_t added = s->reciprocals[s->members[!from][group] + 1];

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
	return a->lot != b->lot ? COMPARE(a->lot, b->lot) : COMPARE(a->item, b->item);
}

/*
 * List a side's items, the keenest to leave first. Ties go by lot: in a regular pattern, like
 * would otherwise always be offered for like.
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
		list[count++] = (struct candidate){ gain, index_tag(hash_pair(item, round)), item };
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

static void improve(struct split *s)
{
	struct candidate *list = allocate(s->grouping->item_count, sizeof *list);
	uint64_t total = 0;

	for (unsigned round = 0; round < MOST_ROUNDS; round++) {
		uint64_t gain = run_round(s, round, list);

		total = saturating_add(total, gain);
		if (gain <= total / NEGLIGIBLE)
			break;
	}
	free(list);
}

/* The first half of the items against the rest. */
static struct split split_start(const struct part *part)
{
	const struct grouping *g = &part->grouping;
	struct split s = {
		.grouping = g,
		.reciprocals = part->reciprocals,
		.sides = allocate(g->item_count, sizeof *s.sides),
		.members = { allocate_zeroed(g->group_count, sizeof(uint32_t)),
			     allocate_zeroed(g->group_count, sizeof(uint32_t)) },
		.gains = allocate(g->group_count, sizeof *s.gains),
	};

	for (size_t item = 0; item < g->item_count; item++) {
		s.sides[item] = item >= g->item_count / 2;
		for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
			s.members[s.sides[item]][g->groups[i]]++;
	}
	return s;
}

static void split_free(struct split *s)
{
	free(s->sides);
	free(s->members[0]);
	free(s->members[1]);
	free(s->gains);
}

static void grouping_free(struct grouping *g)
{
	free(g->starts);
	free(g->groups);
	free(g->weights);
}

/* The grouping of one side, without the groups that have one of its items or all of them. */
static struct grouping side_grouping(const struct split *s, int side)
{
	const struct grouping *g = s->grouping;
	size_t count = (g->item_count + (size_t)side) / 2;
	uint32_t *renumbered = allocate(g->group_count, sizeof *renumbered);
	struct grouping half = { .starts = allocate(count + 1, sizeof *half.starts),
				 .weights = allocate(g->group_count, sizeof *half.weights) };
	size_t length = 0;

	for (size_t group = 0; group < g->group_count; group++) {
		uint32_t members = s->members[side][group];

		renumbered[group] = NO_GROUP;
		if (members < 2 || members == count)
			continue;
		renumbered[group] = (uint32_t)half.group_count;
		half.weights[half.group_count++] = g->weights[group];
		length += members;
	}
	half.groups = allocate(length, sizeof *half.groups);
	half.starts[0] = length = 0;
	for (size_t item = 0; item < g->item_count; item++) {
		if (s->sides[item] != side)
			continue;
		for (size_t i = g->starts[item]; i < g->starts[item + 1]; i++)
			if (renumbered[g->groups[i]] != NO_GROUP)
				half.groups[length++] = renumbered[g->groups[i]];
		half.starts[++half.item_count] = length;
	}
	free(renumbered);
	return half;
}

/* Bring the side that has the first item to the front, keeping the order within each. */
static void separate(const struct split *s, uint32_t *row)
{
	uint32_t *rest = allocate(s->grouping->item_count, sizeof *rest);
	size_t front = 0;
	size_t back = 0;

	for (size_t item = 0; item < s->grouping->item_count; item++)
		if (s->sides[item] == s->sides[0])
			row[front++] = row[item];
		else
			rest[back++] = row[item];
	memcpy(row + front, rest, back * sizeof *rest);
	free(rest);
}

static void halve(const struct part *part, struct part halves[2])
{
	struct split s = split_start(part);

	improve(&s);
	separate(&s, part->row);
	halves[0] = (struct part){ side_grouping(&s, s.sides[0]), part->row, part->reciprocals,
				   (part->threads + 1) / 2 };
	halves[1] = halves[0];
	halves[1].grouping = side_grouping(&s, !s.sides[0]);
	halves[1].row += halves[0].grouping.item_count;
	split_free(&s);
}

/* Order one of the parts, and free its grouping. */
static void arrange(size_t which, void *parts)
{
	struct part *part = (struct part *)parts + which;
	size_t count = part->grouping.item_count;
	bool splits = count >= SMALLEST_SPLIT && part->grouping.group_count > 0;
	struct part halves[2];

	if (splits)
		halve(part, halves);
	grouping_free(&part->grouping);
	if (splits)
		share_out(2, threads_for(count, part->threads), arrange, halves);
}

void partition(struct grouping *grouping, unsigned threads, uint32_t *row)
{
	uint32_t *reciprocals = allocate_zeroed(grouping->item_count + 2, sizeof *reciprocals);
	struct part whole = { *grouping, row, reciprocals, threads };

	for (uint32_t n = 1; n <= grouping->item_count + 1; n++)
		reciprocals[n] = (1U << FRACTION_BITS) / n;
	for (uint32_t item = 0; item < grouping->item_count; item++)
		row[item] = item;
	arrange(0, &whole);
	free(reciprocals);
	*grouping = (struct grouping){ 0 };
}
