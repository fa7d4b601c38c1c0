#include "ops/similarity.h"

#include "ops/matching.h"
#include "ops/tree_similarity.h"

/* The counts of a match that are compared in this part: from *first up to what is returned. */
static size_t blocks_of(const struct match *match, enum part part, size_t *first)
{
	*first = part == PART_HEAP ? MIB_ALLOC_COUNT : 0;
	if (match->part != part || match->type == RECORD_SAMPLE)
		return 0;
	return part == PART_HEAP ? *first + 1 : match->length;
}

struct sums {
	double sides[2];
	double distance;
};

/* Returns the sums of each function, which the caller frees. */
static struct sums *add_up(const struct matching *m, enum part part, struct sums *all)
{
	struct sums *functions = allocate_zeroed(name_table_size(&m->functions), sizeof *functions);

	*all = (struct sums){ 0 };
	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];

		for (size_t i, end = blocks_of(match, part, &i); i < end; i++) {
			for (int side = 0; side < 2; side++) {
				functions[match->function].sides[side] +=
					(double)match->counts[side][i];
				all->sides[side] += (double)match->counts[side][i];
			}
		}
	}
	return functions;
}

static double overlap(const struct matching *m, enum part part, const struct sums *all)
{
	double sum = 0;

	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];

		for (size_t i, end = blocks_of(match, part, &i); i < end; i++)
			sum += common_share(match->counts[0][i], match->counts[1][i], all->sides);
	}
	return sum;
}

static double sample_similarity(const struct matching *m, struct sums *functions,
				const struct sums *all)
{
	double sum = 0;

	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];
		struct sums *f = &functions[match->function];

		if (match->type == RECORD_LINE)
			f->distance +=
				share_moved(match->counts[0][0], match->counts[1][0], f->sides);
	}
	for (const struct sums *f = functions; f < functions + name_table_size(&m->functions);
	     f++) {
		if (f->sides[0] == 0 || f->sides[1] == 0)
			continue;
		double shares[2] = { f->sides[0] / all->sides[0], f->sides[1] / all->sides[1] };

		sum += function_similarity(f->distance, shares) * function_weight(shares);
	}
	return sum;
}

/* Of a profile with several parts, the least similar one decides. */
static int compare_parts(const struct matching *m, struct similarity *similarity,
			 struct report *report)
{
	const unsigned *parts = m->parts;
	unsigned shared = parts[0] & parts[1];
	unsigned compared = parts[0] | parts[1];
	bool has_counts = false;

	if (parts[0] && parts[1] && !shared)
		return report_fatal(report, "cannot compare %s with %s", first_part(parts[0])->noun,
				    first_part(parts[1])->noun);
	if (shared & 1U << PART_COUNTERS)
		compared &= ~(1U << PART_CS_COUNTERS);
	else if (shared & 1U << PART_CS_COUNTERS)
		compared &= ~(1U << PART_COUNTERS);
	*similarity = (struct similarity){ .weakest = first_part(compared)->part };
	for (enum part part; compared; compared &= ~(1U << part)) {
		part = first_part(compared)->part;
		struct sums all;
		struct sums *functions = add_up(m, part, &all);
		double figure = part == PART_SAMPLES ? sample_similarity(m, functions, &all)
						     : overlap(m, part, &all);

		if (all.sides[0] + all.sides[1] > 0 &&
		    (!has_counts || figure < similarity->value)) {
			has_counts = true;
			similarity->value = figure;
			similarity->weakest = part;
		}
		free(functions);
	}
	if (shared & 1U << PART_CS_COUNTERS) {
		struct sums all;

		free(add_up(m, PART_CS_COUNTERS, &all));
		similarity->cs_value = overlap(m, PART_CS_COUNTERS, &all);
		similarity->skips_cs =
			shared & 1U << PART_COUNTERS && all.sides[0] + all.sides[1] > 0;
	}
	similarity->first = shared ? first_part(shared)->part : similarity->weakest;
	return 0;
}

int compare_profiles(const struct profile *const both[2], unsigned threads,
		     struct similarity *similarity, struct report *report)
{
	double value;

	if (compare_sample_trees(both, threads, &value)) {
		*similarity = (struct similarity){ value, PART_SAMPLES, .first = PART_SAMPLES };
		return 0;
	}
	struct matching m = { .ignored_bits = hash_bits_to_ignore(both[0], both[1]) };

	matching_add(&m, 0, both[0], threads);
	matching_add(&m, 1, both[1], threads);
	int status = compare_parts(&m, similarity, report);

	matching_free(&m);
	return status;
}
