/*
 * Sharing out numbered items so that each thread takes consecutive ones, far from those of the
 * others. A thread that runs out takes over the later half of the longest span. The caller locks.
 */
#ifndef BASE_SPANS_H
#define BASE_SPANS_H

#include <stdbool.h>

#include "base/memory.h"

struct span {
	size_t next, end;
};

typedef ARRAY(struct span) span_list;

enum { NO_SPAN = 0 };

/* The items from `first` up to `end`. Free the list's items. */
span_list spans_over(size_t first, size_t end);

/* `span` is the thread's own, and starts as NO_SPAN. Returns false if no item is left. */
bool spans_take(span_list *spans, size_t *span, size_t *item);

/* Give out no more items from `end` on. */
void spans_cut(span_list *spans, size_t end);

#endif
