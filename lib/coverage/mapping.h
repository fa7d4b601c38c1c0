/* A function's coverage mapping: which of its counters count which regions of the source. */
#ifndef COVERAGE_MAPPING_H
#define COVERAGE_MAPPING_H

#include "model/name_table.h"

struct position {
	uint32_t line, column;
};

/* As programs store it: the index of a counter or an expression, times 4, plus a tag. */
typedef uint32_t counter_ref;

/* The operator of an expression is in the reference to it. */
enum counter_tag { TAG_ZERO, TAG_COUNTER, TAG_SUBTRACT, TAG_ADD };

static inline enum counter_tag tag_of(counter_ref ref)
{
	return (enum counter_tag)(ref & 3);
}

static inline uint32_t index_of(counter_ref ref)
{
	return ref >> 2;
}

struct expression {
	counter_ref left, right;
};

/* Regions of equal extent sort in this order. A condition of a decision is also a branch. */
enum region_kind {
	REGION_CODE,
	REGION_EXPANSION,
	REGION_SKIPPED,
	REGION_GAP,
	REGION_BRANCH,
	REGION_DECISION,
	REGION_CONDITION,
};

struct region {
	struct position start, end; /* the end is exclusive, and not before the start */
	uint32_t file_id;
	enum region_kind kind;
	counter_ref counter; /* a branch's true side; an expansion has that of what it expands */
	counter_ref false_counter; /* of a branch or condition */
	union {
		uint32_t expanded_id;
		struct {
			uint32_t bitmap_index, conditions;
		} decision;
		struct {
			uint16_t id;      /* from 1 */
			uint16_t next[2]; /* by its value, false first; 0 ends the decision */
		} condition;
	};
};

/*
 * The reader has checked that file ids and expressions are in range, that no file id is expanded
 * twice or within itself, that no line is past 2^24, and that there is a region which is no branch
 * or decision. An expression refers only to earlier ones. Functions that have the same `regions`
 * pointer differ only in name and hash.
 */
struct function_mapping {
	struct name name; /* as in profiles, with its hash computed */
	uint64_t hash;
	const name_id *paths; /* by file id */
	const struct expression *expressions;
	const struct region *regions; /* in stored order, which is by file id */
	uint32_t path_count, expression_count, region_count;
	uint32_t counter_count; /* one more than the highest counter that a region needs */
};

/* The functions of some programs, in the order in which llvm-cov loads them. A zeroed set is empty. */
struct mappings {
	ARRAY(struct function_mapping) functions;
	struct name_table paths;
	struct arena arena;
};

#endif
