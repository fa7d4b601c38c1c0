/* Computes the figures that MemProf version 4 stores. */
#ifndef FORMAT_HEAP_SUMMARY_H
#define FORMAT_HEAP_SUMMARY_H

#include "format/heap/data.h"

/* As in LLVM, stacks that are equal but for inlining count once, and none is hot. */
struct heap_summary summarise_heap(const struct heap_data *data);

#endif
