/* Supplementing a sum with the samples of another input. */
#ifndef CLI_SUPPLEMENT_H
#define CLI_SUPPLEMENT_H

#include "cli/cli.h"
#include "ops/supplement.h"

int cli_supplement(struct cli *cli, struct profile *profile, const char *path,
		   const struct supplementing *how);

#endif
