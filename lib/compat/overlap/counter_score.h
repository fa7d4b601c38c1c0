/* The figures of llvm-profdata overlap, for a program or for one function. */
#ifndef COMPAT_OVERLAP_COUNTER_SCORE_H
#define COMPAT_OVERLAP_COUNTER_SCORE_H

#include "compat/overlap/request.h"
#include "model/value.h"

/* What is scored apart: each kind of value, and the counters. */
enum { EDGES = VALUE_KINDS, MEASURES };

/* The arrays are in the arena of its side, and never null. */
struct function_counts {
	struct bytes name;
	uint64_t name_hash; /* or 0 */
	name_id id;         /* among the names of the base, or NO_NAME */
	uint64_t hash;
	uint64_t *counters;
	size_t length;
	uint16_t sites[VALUE_KINDS];
	struct value *values;
	size_t value_count;
};

double measure_sum(const struct function_counts *function, int measure);

enum pairing { COMMON, MISMATCHED, UNIQUE, PAIRINGS };

/* Counts that become a share once the sums are known. */
struct term {
	double counts[SIDES]; /* only a common one has that of the base */
	uint8_t pairing, measure;
	bool starts_function; /* LLVM adds the edges of each function up first */
};

/* A zeroed one is empty. */
struct evidence {
	double sums[MEASURES][SIDES];
	size_t entries[PAIRINGS]; /* functions of a program, or counters of a function */
	ARRAY(struct term) terms;
};

/* The values of both are in the order of compare_value_keys. This counts no entry. */
void add_common(struct evidence *evidence, const struct function_counts *base,
		const struct function_counts *test);
void add_unpaired(struct evidence *evidence, enum pairing pairing,
		  const struct function_counts *test);

/* Print what the parts add up to. */
void put_score(struct buffer *out, const struct evidence *parts, size_t count, const char *entries);

#endif
