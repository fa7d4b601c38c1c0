/* Raw heap profiles, as the MemProf runtime writes them. They hold addresses, not names. */
#ifndef FORMAT_HEAP_RAW_H
#define FORMAT_HEAP_RAW_H

#include "format/heap/raw_dumps.h"
#include "format/reading.h"
#include "object/programs.h"

/*
 * A damaged file gives no records, unless it is being salvaged. Without programs, only its
 * structure is checked.
 */
int heap_raw_read(const struct reading *reading);

/* Load the dumps, and look up their addresses in `programs`. Always free `dumps`. */
int heap_raw_symbolize(struct input *in, struct programs *programs, struct raw_dumps *dumps);

/* Append the frames of a location, outermost first, with names that `trim` has shortened. */
void push_source_frames(frame_list *frames, const struct source_loc *loc,
			struct bytes (*trim)(struct bytes));

#endif
