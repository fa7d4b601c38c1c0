/* The output of prof-fold. */
#ifndef FOLD_FOLD_H
#define FOLD_FOLD_H

#include "driver/tool.h"
#include "ops/scores.h"

struct fold_request {
	enum measure measure; /* MEASURES for the default of the input's family */
	bool for_pprof;
	bool with_lines; /* each frame of a folded stack ends in its source line */
};

/* Add the inputs up, and write their stacks. */
int fold_inputs(struct cli *cli, struct fold_request *request);

#endif
