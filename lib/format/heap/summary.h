/* The figures that MemProf version 4 stores about its contexts. */
#ifndef FORMAT_HEAP_SUMMARY_H
#define FORMAT_HEAP_SUMMARY_H

#include "format/heap/data.h"

enum {
	HEAP_CONTEXTS,
	HEAP_COLD_CONTEXTS,
	HEAP_HOT_CONTEXTS,
	HEAP_LARGEST_COLD,
	HEAP_LARGEST_WARM,
	HEAP_LARGEST_HOT,
	HEAP_SUMMARY_FIELDS
};

struct heap_summary {
	uint64_t fields[HEAP_SUMMARY_FIELDS];
};

/* As in LLVM, stacks that are equal but for inlining count once, and none is hot. */
struct heap_summary summarise_heap(const struct heap_data *data);

#endif
