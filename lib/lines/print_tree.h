/* The lines of a function's samples, straight from its trees: each frame is spelled only once. */
#ifndef LINES_PRINT_TREE_H
#define LINES_PRINT_TREE_H

#include "base/output.h"
#include "model/sample_batch.h"

void print_sample_trees(struct output *out, const struct sample_batch *batch);

#endif
