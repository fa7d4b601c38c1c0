#include <math.h>

#include "ops/diff.h"
#include "ops/matching.h"

/* The counts of a match that are compared, if it is of this type. */
static size_t blocks_of(const struct match *match, enum record_type type, size_t *first)
{
	*first = type == RECORD_ALLOC ? MIB_ALLOC_COUNT : 0;
	if (match->type != type || match->is_cs)
		return 0;
	return type == RECORD_FUNC ? match->length : *first + 1;
}

struct sums {
	double sides[2];
	double distance;
};

/* Returns the sums of each function, which the caller frees. */
static struct sums *add_up(const struct matching *m, enum record_type type, struct sums *all)
{
	struct sums *functions = allocate_zeroed(name_table_size(&m->functions), sizeof *functions);

	*all = (struct sums){ 0 };
	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];

		for (size_t i, end = blocks_of(match, type, &i); i < end; i++) {
			for (int side = 0; side < 2; side++) {
				functions[match->function].sides[side] +=
					(double)match->counts[side][i];
				all->sides[side] += (double)match->counts[side][i];
			}
		}
	}
	return functions;
}

static double share(uint64_t count, double sum)
{
	return sum > 0 ? (double)count / sum : 0;
}

static double overlap(const struct matching *m, enum record_type type, const struct sums *all)
{
	double sum = 0;

	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];

		for (size_t i, end = blocks_of(match, type, &i); i < end; i++)
			sum += fmin(share(match->counts[0][i], all->sides[0]),
				    share(match->counts[1][i], all->sides[1]));
	}
	return sum;
}

/* Each function counts by its mean share, less how far its inside and its share have moved. */
static double sample_similarity(const struct matching *m, struct sums *functions,
				const struct sums *all)
{
	double sum = 0;

	for (size_t n = 0; n < m->matches.count; n++) {
		const struct match *match = &m->matches.items[n];
		struct sums *f = &functions[match->function];

		if (match->type == RECORD_LINE)
			f->distance += fabs(share(match->counts[0][0], f->sides[0]) -
					    share(match->counts[1][0], f->sides[1]));
	}
	for (const struct sums *f = functions; f < functions + name_table_size(&m->functions);
	     f++) {
		if (f->sides[0] == 0 || f->sides[1] == 0)
			continue;
		double a = f->sides[0] / all->sides[0];
		double b = f->sides[1] / all->sides[1];

		sum += (1 - f->distance / 2) * (1 - fabs(a - b)) * (a + b) / 2;
	}
	return sum;
}

/* Of a profile with several families, the least similar one decides. */
double similarity(const struct profile both[2], unsigned threads)
{
	static const enum record_type types[] = { RECORD_FUNC, RECORD_LINE, RECORD_ALLOC };
	struct matching m = { 0 };
	bool has_counts = false;
	double least = 1;

	matching_add(&m, 0, &both[0], threads);
	matching_add(&m, 1, &both[1], threads);
	for (size_t i = 0; i < COUNT_OF(types); i++) {
		struct sums all;
		struct sums *functions = add_up(&m, types[i], &all);

		if (all.sides[0] + all.sides[1] > 0) {
			has_counts = true;
			least = fmin(least, types[i] == RECORD_LINE
						    ? sample_similarity(&m, functions, &all)
						    : overlap(&m, types[i], &all));
		}
		free(functions);
	}
	matching_free(&m);
	return has_counts ? least : 0;
}
