/* The fast path for merging large indexed files. */
#ifndef DRIVER_TOGETHER_H
#define DRIVER_TOGETHER_H

#include "driver/read.h"

/*
 * Add the first inputs to an empty profile, as long as they are sound and large indexed files.
 * Returns how many it took. It reports nothing: the rest are for the plain path to judge.
 */
size_t add_leading_indexed(const struct inputs *inputs, struct profile *profile);

#endif
