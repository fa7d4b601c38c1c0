/* The summary of a file: how much of its functions ran, by llvm-cov's rules. */
#ifndef COVERAGE_TALLIES_H
#define COVERAGE_TALLIES_H

#include "coverage/file_coverage.h"
#include "coverage/loading.h"

/*
 * Add to `summary` the functions of `layouts`, which one file defines. Their scores are appended to
 * `scores`, unless that is null.
 */
void tally_layouts(const struct loading *loading, const id_list *layouts,
		   struct tally summary[PARTS], score_list *scores);

#endif
