/* MemProf versions 0 to 2, which keep frames in a hash table. */
#ifndef FORMAT_HEAP_HASHED_H
#define FORMAT_HEAP_HASHED_H

#include "format/heap/section_parts.h"

/* `c` stands after the version. */
int read_hashed(struct heap_reader *r, struct cursor *c);
int lay_out_hashed(struct heap_writer *w, uint64_t start, struct report *report);

#endif
