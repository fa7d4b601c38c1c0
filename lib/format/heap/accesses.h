/* The data access profile of MemProf version 4. */
#ifndef FORMAT_HEAP_ACCESSES_H
#define FORMAT_HEAP_ACCESSES_H

#include "format/heap/section_parts.h"

int read_accesses(struct heap_reader *r, struct cursor c);

/* Fails if a symbol or a file name would not be read back. */
int put_accesses(struct buffer *out, const struct access_store *accesses, struct report *report);

#endif
