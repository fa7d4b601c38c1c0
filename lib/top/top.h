/* The tables of prof-top. */
#ifndef TOP_TOP_H
#define TOP_TOP_H

#include "contexts/context_report.h"
#include "driver/tool.h"
#include "ops/scores.h"

struct top_request {
	uint64_t rows;        /* 0 for all */
	enum measure measure; /* MEASURES for one table of each family */
	const char *callee;   /* if given, its callers are ranked */
	bool cs, contexts;
	struct context_options heap;
};

/* Read the inputs, and print where their counts are. */
int print_top(struct cli *cli, struct top_request *request);

#endif
