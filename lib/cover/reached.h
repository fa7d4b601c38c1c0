/* What a profile reaches of the source in scope, as a set of the numbers of goals. */
#ifndef COVER_REACHED_H
#define COVER_REACHED_H

#include "cover/scope.h"
#include "coverage/region_counts.h"
#include "coverage/set_cover.h"

/*
 * Each line, side of a branch and region is a goal. A report counts the best instantiation of each
 * function, so it is a goal too that one scores as well as in the sum of all inputs. That may take
 * several inputs: the regions of the sum's best instantiation are steps towards the score.
 * Likewise, the MC/DC conditions that a function has covered in the sum are one score, and its test
 * vectors are the steps.
 */
struct goals {
	const struct scope *scope;
	ARRAY(struct goal) list;
	struct index index;
	ARRAY(struct best_instance) best_instances;
	ARRAY(struct mcdc_score) mcdc_scores;
	/* Scratch: */
	struct file_coverage file;
	score_list scores;
	ARRAY(struct region_counts) counts;
	operand_list operands;
};

/* `coverage` has the counts of the sum. */
void goals_init(struct goals *goals, const struct scope *scope, struct coverage *coverage);
void goals_free(struct goals *goals);

/* Replace *reached with the goals that the present counts reach. */
void find_reached(struct goals *goals, struct coverage *coverage, bitset *reached);

/* Take out of `set` the steps towards each score that is among the `reached`. */
void drop_needless_steps(const struct goals *goals, const bitset *reached, bitset *set);

#endif
