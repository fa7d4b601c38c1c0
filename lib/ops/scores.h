/* Where the counts of a finished profile are: by function, by caller or by stack. */
#ifndef OPS_SCORES_H
#define OPS_SCORES_H

#include "model/demangle.h"
#include "object/source_lines.h"
#include "ops/function_sum.h"

/* Each measure, its word, and its part. PART_COUNTERS stands for context-sensitive ones too. */
#define EACH_MEASURE(X)                                                                            \
	X(BY_SUM, "sum", PART_COUNTERS)                                                            \
	X(BY_MAX, "max", PART_COUNTERS)                                                            \
	X(BY_ENTRY, "entry", PART_COUNTERS)                                                        \
	X(BY_TOTAL, "total", PART_SAMPLES)                                                         \
	X(BY_SELF, "self", PART_SAMPLES)                                                           \
	X(BY_HEAD, "head", PART_SAMPLES)                                                           \
	X(BY_LINES, "lines", PART_SAMPLES)                                                         \
	X(BY_LINE, "line", PART_SAMPLES)                                                           \
	X(BY_BYTES, "bytes", PART_HEAP)                                                            \
	X(BY_ALLOCS, "allocs", PART_HEAP)

#define MEASURE_ID(id, word, part) id,
enum measure { EACH_MEASURE(MEASURE_ID) MEASURES };

extern const char *const measure_words[MEASURES];
extern const enum part measure_parts[MEASURES];

/* Is the first counter of each function the number of its calls? */
bool counts_entries_first(const struct profile *profile);

/* Take `wanted` or, for MEASURES, one for each family, counters last. Returns how many, or -1. */
int choose_measures(const struct profile *profile, enum measure wanted, enum measure chosen[PARTS],
		    struct report *report);

struct score {
	struct name name; /* a function, or a folded stack */
	const char *way;  /* how a caller reaches the function; null in other rows */
	uint64_t amount;
	uint64_t inlined; /* what was taken off `amount` for the functions inlined there */
	uint64_t bytes, allocations;
	unsigned classes; /* a bit for the class of each heap context */
};

/* A zeroed struct is empty. */
struct scores {
	ARRAY(struct score) rows;
	size_t unlisted; /* further rows, which were not kept */
	uint64_t total, bytes, allocations;
	bool has_callee; /* the profile names it, though perhaps nothing calls it */
	struct name_table labels;
};

/*
 * The largest first. A `callee` asks for its callers in place of all functions. In samples, BY_HEAD
 * then counts its calls, and any other measure the totals of its inlined copies and contexts.
 * `cs` takes the context-sensitive counters even if there are others. The demangler has answered for
 * the profile's names; `callee` may be one that it shows. Equal short names share a row.
 */
struct scores score_functions(const struct profile *profile, enum measure measure,
			      const struct name *callee, bool cs, const struct demangler *demangler,
			      const struct heap_thresholds *thresholds, unsigned threads);

/*
 * Frames are joined by semicolons, and the rows are in the order of their text. With any `lines`,
 * which are for BY_LINES and the heap, each frame ends in its place.
 */
struct scores score_stacks(const struct profile *profile, enum measure measure,
			   const struct demangler *demangler, struct source_lines *lines,
			   unsigned threads);

/* For qsort: the largest amount first, then by name. */
int compare_scores(const void *left, const void *right);

/* "cold", "hot", "notcold", or "mixed" if its contexts disagree. */
const char *score_class(const struct score *score);
void scores_free(struct scores *scores);

#endif
