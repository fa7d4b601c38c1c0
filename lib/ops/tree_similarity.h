/* The similarity of two sample profiles, found by walking their trees side by side. */
#ifndef OPS_TREE_SIMILARITY_H
#define OPS_TREE_SIMILARITY_H

#include "profile/profile.h"

/* Returns whether either has a line with samples. Other families do not count. */
bool compare_sample_trees(const struct profile *const both[2], unsigned threads,
			  double *similarity);

#endif
