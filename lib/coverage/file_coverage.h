/* What ran of one source file. */
#ifndef COVERAGE_FILE_COVERAGE_H
#define COVERAGE_FILE_COVERAGE_H

#include "coverage/mapping.h"

enum coverage_part { PART_LINES, PART_BRANCHES, PART_FUNCTIONS, PART_REGIONS, PART_MCDC, PARTS };

struct line_count {
	uint32_t line;
	uint64_t count;
};

/* The instantiations of a branch, added up. One in a macro stands at its definition and its use. */
struct branch_count {
	uint32_t line;
	uint32_t pair;      /* its number on the line, from 0 */
	uint64_t counts[2]; /* true, then false */
	bool is_folded[2];  /* that side can never be taken */
};

/* An instantiation. Those of one template or inline function start at the same place. */
struct function_count {
	struct position start;
	struct name name;
	uint64_t count;
};

/* The code regions that have one extent, added up. */
struct region_count {
	struct position start, end;
	uint64_t count;
};

/* A condition of an MC/DC decision. Folded ones are left out. */
struct condition_count {
	struct position decision; /* its start */
	uint32_t number;          /* within the decision, from 1 */
	uint64_t count;           /* of the instantiations in which it is covered */
};

/* What a summary counts as covered for a function: the most of any instantiation. */
struct score {
	struct position start;
	enum coverage_part part;
	uint32_t function; /* an instantiation that has it, by its number in the mappings */
	uint64_t covered;
};

typedef ARRAY(struct score) score_list;

struct tally {
	uint64_t total, covered;
};

/* Functions are in the order of loading, and the rest in that of the source. A zeroed one is empty. */
struct file_coverage {
	struct bytes path;
	ARRAY(struct line_count) lines;
	ARRAY(struct branch_count) branches;
	ARRAY(struct function_count) functions;
	ARRAY(struct region_count) regions;
	ARRAY(struct condition_count) conditions;
	/* llvm-cov's, which goes by the best instantiation of each function, not by the above. */
	struct tally summary[PARTS];
};

static inline void file_coverage_free(struct file_coverage *file)
{
	free(file->lines.items);
	free(file->branches.items);
	free(file->functions.items);
	free(file->regions.items);
	free(file->conditions.items);
}

#endif
