/* The arithmetic of similarity. Index 0 is the base. */
#ifndef OPS_SHARES_H
#define OPS_SHARES_H

#include <stdint.h>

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
