/* Adding the finished runs in directories to an indexed file, each exactly once. */
#ifndef COLLECT_COLLECT_H
#define COLLECT_COLLECT_H

#include "driver/cli.h"

struct collection {
	const char *total;
	ARRAY(const char *) directories;
	struct write_options wanted;
};

/* Returns 0, or -1 with the failure in cli->report. */
int collect(struct cli *cli, const struct collection *collection);

#endif
