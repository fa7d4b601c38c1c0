#include "ops/similarity.h"

#include "ops/diff.h"

/* The counts of a match that are compared, if it belongs to this part. */
static size_t blocks_of(const struct match *match, enum part part, size_t *first)
{
	*first = part == PART_HEAP ? MIB_ALLOC_COUNT : 0;
	if (match->part != part || match->type == RECORD_SAMPLE)
		return 0;
	return match->type == RECORD_FUNC ? match->length : *first + 1;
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

static enum part first_part(unsigned parts)
{
	return parts ? (enum part)__builtin_ctz(parts) : PART_COUNTERS;
}

/* Of a profile with several parts, the least similar one decides. */
static int compare_parts(const struct matching *m, struct likeness *likeness, struct report *report)
{
	static const char *const words[PARTS] = { "counters", "context-sensitive counters",
						  "samples", "heap contexts" };
	const unsigned *parts = m->parts;
	unsigned shared = parts[0] & parts[1];
	unsigned compared = parts[0] | parts[1];
	bool has_counts = false;

	if (parts[0] && parts[1] && !shared)
		return report_fatal(report, "cannot compare %s with %s",
				    words[first_part(parts[0])], words[first_part(parts[1])]);
	if (shared & 1U << PART_COUNTERS)
		compared &= ~(1U << PART_CS_COUNTERS);
	else if (shared & 1U << PART_CS_COUNTERS)
		compared &= ~(1U << PART_COUNTERS);
	*likeness = (struct likeness){ .weakest = first_part(compared) };
	for (enum part part = 0; part < PARTS; part++) {
		if (!(compared & 1U << part))
			continue;
		struct sums all;
		struct sums *functions = add_up(m, part, &all);
		double figure = part == PART_SAMPLES ? sample_similarity(m, functions, &all)
						     : overlap(m, part, &all);

		if (all.sides[0] + all.sides[1] > 0 &&
		    (!has_counts || figure < likeness->similarity)) {
			has_counts = true;
			likeness->similarity = figure;
			likeness->weakest = part;
		}
		free(functions);
	}
	likeness->first = shared ? first_part(shared) : likeness->weakest;
	return 0;
}

int compare_profiles(const struct profile *const both[2], unsigned threads,
		     struct likeness *likeness, struct report *report)
{
	struct matching m = { 0 };

	matching_add(&m, 0, both[0], threads);
	matching_add(&m, 1, both[1], threads);
	int status = compare_parts(&m, likeness, report);

	matching_free(&m);
	return status;
}
