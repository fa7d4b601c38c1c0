/*
 * Reading large indexed files a slice of their hash tables at a time. A name is in the same slice
 * of every file, so threads can each take some slices of all the files.
 */
#ifndef FORMAT_INSTR_INDEXED_SLICE_H
#define FORMAT_INSTR_INDEXED_SLICE_H

#include <stdatomic.h>

#include "format/instr/indexed_file.h"

enum { SLICE_BUCKETS = 1024 };

/* One thread's state. Zero it, and free its window. */
struct slice_reader {
	size_t period;     /* the fewest buckets of any file; larger tables repeat the slices */
	size_t slice;      /* below period / SLICE_BUCKETS */
	bool checks_names; /* against their stored hashes */
	struct table_window window;
	struct report report;
};

/* Open a mapped file and check all but its functions. False if it can only be read whole. */
bool indexed_open_sliced(struct indexed_file *file, struct input *in);

/* Give the slice's functions to `sink`, and add the number of their names to *items. */
bool indexed_read_slice(const struct indexed_file *file, struct slice_reader *reader,
			struct sink *sink, atomic_size_t *items);

#endif
