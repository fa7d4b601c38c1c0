/* The similarity of two profiles, as llvm-profdata overlap defines it. Index 0 is the base. */
#ifndef OPS_SIMILARITY_H
#define OPS_SIMILARITY_H

#include "ops/function_sum.h"
#include "ops/shares.h"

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

#endif
