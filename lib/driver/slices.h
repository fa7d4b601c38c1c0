/*
 * Ranking or comparing large indexed files without holding them. They keep their functions in the
 * order of their hashes, so a slice of each has the same names, and fits in the cache.
 */
#ifndef DRIVER_SLICES_H
#define DRIVER_SLICES_H

#include "driver/tool.h"

enum { MOST_SLICED_FILES = 2, SLICE_GROUPS = 128 };

struct slice;

/*
 * Gets each slice once, on any thread. The slices of a group, which is below SLICE_GROUPS, come in
 * order on one thread. It reads each file's part exactly once, or returns false to give up.
 */
typedef bool slice_user(struct slice *slice, size_t group, void *context);

/*
 * Reports nothing. Returns false if a file is small, unusual or damaged, or gives any warning: the
 * caller then starts again with whole files.
 */
bool read_in_slices(const char *const paths[], size_t count, unsigned threads, slice_user *use,
		    void *context);

/* Likewise for a tool's only input, or its pair, if no option needs more than the functions. */
bool cli_read_in_slices(struct cli *cli, slice_user *use, void *context);

/* Give a file's part to `sink`. Names last as long as the batch. */
bool slice_read(struct slice *slice, size_t file, struct sink *sink);

/* Or add each file's part up, without values, in a finished profile that lasts for the slice. */
bool slice_add_up(struct slice *slice, const struct profile *sums[]);

#endif
