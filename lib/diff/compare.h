/* prof-diff's comparison of its two operands. */
#ifndef DIFF_COMPARE_H
#define DIFF_COMPARE_H

#include "contexts/context_report.h"

struct diff_request {
	bool renames; /* print only the functions that changed their names */
	bool cs, by_class;
	struct context_options heap;
};

/* Read the operands and print how they differ. *percent gets the similarity, as it is printed. */
int print_diff(struct cli *cli, const struct diff_request *request, double *percent);

#endif
