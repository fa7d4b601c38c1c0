/*
 * Balanced partitioning: put items in a row so that the members of each group lie close together.
 * The row is halved again and again, and items change halves while that makes groups more
 * one-sided (Dhulipala et al., "Compressing graphs and indexes with recursive graph bisection").
 * All arithmetic is on integers, so that every host finds the same row.
 */
#ifndef OPS_PARTITION_H
#define OPS_PARTITION_H

#include "base/bytes.h"
#include "base/memory.h"

/* The weights of all groups must add up to less than 2^WEIGHT_BITS. */
enum { WEIGHT_BITS = 34 };

/* Items and groups are numbered from 0. */
struct grouping {
	size_t item_count, group_count;
	size_t *starts; /* item i is in groups[starts[i]] up to, but not in, groups[starts[i + 1]] */
	uint32_t *groups;
	uint32_t *weights; /* by group */
};

/*
 * Put the numbers of all items in `row`, lower ones first where the groups do not decide.
 * This frees the grouping.
 */
void partition(struct grouping *grouping, unsigned threads, uint32_t *row);

#endif
