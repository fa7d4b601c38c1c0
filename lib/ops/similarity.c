#include "ops/similarity.h"

#include "ops/matching.h"
#include "ops/tree_similarity.h"

/* The counts of a match that are compared in this part: from *first up to what is returned. */
static size_t blocks_of(const struct match *match, enum part part, size_t *first)
{
	*first = part == PART_HEAP ? MIB_ALLOC_COUNT : 0;
	if (match->part != part)
		return 0;
	return part == PART_HEAP ? *first + 1 : match->length;
}

/* How alike two profiles are in one part. */
struct figure {
	double value;
	bool has_counts; /* on either side */
};

static struct figure overlap(const struct matching *m, enum part part)
{
	double totals[2] = { 0 };
	double sum = 0;

	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];

		for (size_t i, end = blocks_of(match, part, &i); i < end; i++) {
			totals[0] += (double)match->counts[0][i];
			totals[1] += (double)match->counts[1][i];
		}
	}
	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];

		for (size_t i, end = blocks_of(match, part, &i); i < end; i++)
			sum += common_share(match->counts[0][i], match->counts[1][i], totals);
	}
	return (struct figure){ sum, totals[0] + totals[1] > 0 };
}

/* Fills in the figure of each part, and the set of parts that each side has. */
static void compare_parts(const struct profile *const both[2], unsigned threads,
			  struct figure figures[PARTS], unsigned parts[2])
{
	struct matching m = { .ignored_bits = hash_bits_to_ignore(both[0], both[1]),
			      .skips_samples = true };

	for (int side = 0; side < 2; side++) {
		if (profile_has(both[side], FAMILY_COUNTERS) ||
		    profile_has(both[side], FAMILY_HEAP))
			matching_add(&m, side, both[side], threads);
		parts[side] = m.parts[side];
		if (profile_has_part(both[side], PART_SAMPLES))
			parts[side] |= 1U << PART_SAMPLES;
	}
	for (enum part part = 0; part < PARTS; part++)
		if (part == PART_SAMPLES)
			figures[part].has_counts =
				compare_sample_trees(both, threads, &figures[part].value);
		else
			figures[part] = overlap(&m, part);
	matching_free(&m);
}

int compare_profiles(const struct profile *const both[2], unsigned threads,
		     struct similarity *similarity, struct report *report)
{
	struct figure figures[PARTS];
	unsigned parts[2];
	bool has_counts = false;

	compare_parts(both, threads, figures, parts);
	unsigned shared = parts[0] & parts[1];
	unsigned compared = parts[0] | parts[1];

	if (parts[0] && parts[1] && !shared)
		return report_fatal(report, "cannot compare %s with %s", first_part(parts[0])->noun,
				    first_part(parts[1])->noun);
	if (shared & 1U << PART_COUNTERS)
		compared &= ~(1U << PART_CS_COUNTERS);
	else if (shared & 1U << PART_CS_COUNTERS)
		compared &= ~(1U << PART_COUNTERS);
	*similarity = (struct similarity){
		.weakest = first_part(compared)->part,
		.cs_value = figures[PART_CS_COUNTERS].value,
		.skips_cs = shared & ~compared && figures[PART_CS_COUNTERS].has_counts,
	};
	for (enum part part = 0; part < PARTS; part++) {
		if (compared & 1U << part && figures[part].has_counts &&
		    (!has_counts || figures[part].value < similarity->value)) {
			has_counts = true;
			similarity->value = figures[part].value;
			similarity->weakest = part;
		}
	}
	similarity->first = shared ? first_part(shared)->part : similarity->weakest;
	return 0;
}
