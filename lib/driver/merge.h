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

/* Passes to `sum` what an operand adds. `alone` is its finished profile, without its weight. */
typedef int operand_user(const struct profile *alone, struct source operand, struct sink *sum,
			 void *context, struct report *report);
/* Merge each operand by itself, and print the sum of what `use` makes of them. */
int cli_print_operands(struct cli *cli, operand_user *use, void *context);

int cli_print_profile(struct cli *cli, const struct profile *profile);

#endif
