/* MemProf versions 3 and 4, which keep frames and stacks in arrays. */
#ifndef FORMAT_HEAP_LINEAR_H
#define FORMAT_HEAP_LINEAR_H

#include "format/heap/section_parts.h"

/* `c` stands after the version. */
int read_linear(struct heap_reader *r, struct cursor *c);
int lay_out_linear(struct heap_writer *w, uint64_t start, struct report *report);

#endif
