/* The similarity of two profiles, as llvm-profdata overlap defines it. Index 0 is the base. */
#ifndef OPS_SIMILARITY_H
#define OPS_SIMILARITY_H

#include "ops/function_sum.h"

struct similarity {
	double value;      /* from 0 to 1: that of the least similar part */
	enum part weakest; /* that part */
	enum part first;   /* the first part that both sides have, else `weakest` */
	double cs_value;   /* that of the context-sensitive counters, whether they decide or not */
	bool skips_cs; /* both sides have those, with counts on either, but others were compared */
};

/* Fails if both sides have records, but no part in common. */
int compare_profiles(const struct profile *const both[2], unsigned threads,
		     struct similarity *similarity, struct report *report);

/* How far apart two shares are. */
static inline double gap_between(double a, double b)
{
	return a > b ? a - b : b - a;
}

static inline double share_of(uint64_t count, double sum)
{
	return sum > 0 ? (double)count / sum : 0;
}

/* Added up over all counters, this is the overlap of two profiles or functions. */
static inline double common_share(uint64_t a, uint64_t b, const double sums[2])
{
	double shares[2] = { share_of(a, sums[0]), share_of(b, sums[1]) };

	return shares[shares[1] < shares[0]];
}

/* Added up over a function's blocks, this is the distance between its two sides: from 0 to 2. */
static inline double share_moved(uint64_t a, uint64_t b, const double sums[2])
{
	return gap_between(share_of(a, sums[0]), share_of(b, sums[1]));
}

/* Of a sampled function: less how far its inside, and its share of the profile, have moved. */
static inline double function_similarity(double distance, const double shares[2])
{
	/* Rounding can take the distance just past 2. */
	return distance < 2 ? (1 - distance / 2) * (1 - gap_between(shares[0], shares[1])) : 0;
}

/* What a function's similarity counts for in that of the profile. */
static inline double function_weight(const double shares[2])
{
	return (shares[0] + shares[1]) / 2;
}

#endif
