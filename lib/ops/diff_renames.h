/* Pairing functions that were removed with functions that were added. */
#ifndef OPS_DIFF_RENAMES_H
#define OPS_DIFF_RENAMES_H

#include "ops/diff.h"

/* Append "OLD NEW" for each removed function that is plainly one of the added ones. */
void put_renames(struct buffer *out, const change_list *changes);

#endif
