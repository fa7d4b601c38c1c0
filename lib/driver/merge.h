/* Adding a tool's inputs up. */
#ifndef DRIVER_MERGE_H
#define DRIVER_MERGE_H

#include "driver/tool.h"

/* Add all inputs up, and pass the finished profile to `use`. */
int cli_merge(struct cli *cli, int (*use)(struct cli *, struct profile *, void *context),
	      void *context);
/* Likewise for each of a pair, which must be of kinds that mix. */
int cli_merge_pair(struct cli *cli, const struct profile *both[2]);
/* Read one more file or directory into a profile of its own. Null after a failure. */
const struct profile *cli_merge_aside(struct cli *cli, const char *path);
int cli_print_profile(struct cli *cli, const struct profile *profile);

#endif
