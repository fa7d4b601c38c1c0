/* The rows that prof-diff prints. */
#ifndef DIFF_LISTING_H
#define DIFF_LISTING_H

#include "driver/tool.h"
#include "ops/diff.h"
#include "ops/renames.h"

/* The similarity, which is from 0 to 1, and a row for each change. */
void print_changes(struct cli *cli, double similarity, const change_list *changes);

/* A map for prof-rename: the old name and the new one. */
void print_renames(struct output *out, const rename_list *renames);

#endif
