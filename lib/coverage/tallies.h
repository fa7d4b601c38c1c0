/* The summary of a file: how much of its functions ran, by llvm-cov's rules. */
#ifndef COVERAGE_TALLIES_H
#define COVERAGE_TALLIES_H

#include "coverage/file_coverage.h"
#include "coverage/loading.h"

/* Add to `summary` the functions that are at home in a file, given by their numbers. */
void tally_functions(const struct loading *loading, const uint32_t *functions, size_t count,
		     struct tally summary[PARTS]);

#endif
