/* Raw heap profiles, as the MemProf runtime writes them. They hold addresses, not names. */
#ifndef FORMAT_HEAP_RAW_H
#define FORMAT_HEAP_RAW_H

#include "format/heap/raw_dumps.h"
#include "model/record.h"
#include "object/programs.h"

bool heap_raw_has_magic(struct bytes start);

/* `in` has been read whole. A damaged file gives no records, unless it is being salvaged. */
int heap_raw_read(struct input *in, struct programs *programs, struct sink *sink);

/* Load the dumps, and find the places of their contexts in `programs`. Always free `dumps`. */
int heap_raw_locate(struct input *in, struct programs *programs, struct raw_dumps *dumps);

#endif
