/* Frames of call stacks, and how lines spell them: outermost first, joined by commas. */
#ifndef MODEL_STACK_H
#define MODEL_STACK_H

#include "model/name.h"

/* Far above the few hundred frames that the heap profiler records. */
enum { DEEPEST_HEAP_STACK = 10000 };

/* A place in a function. In a data access profile, the name is that of a source file. */
struct frame {
	struct name name;
	uint32_t line; /* counted from the function's first */
	uint32_t column;
	bool inlined; /* into the frame before it */
};

typedef ARRAY(struct frame) frame_list;

/* The innermost frame is written as "." if it is in the function `own`. */
void put_heap_stack(struct buffer *out, const struct frame *frames, size_t count,
		    const struct name *own);

/* "FILE:LINE". */
void put_source_line(struct buffer *out, const struct frame *frame);

/* These append to `frames`, and return null or what they expected in place of *culprit. */
const char *parse_heap_stack(struct bytes text, const struct name *own, struct arena *scratch,
			     frame_list *frames, struct bytes *culprit);
const char *parse_source_line(struct bytes text, struct arena *scratch, frame_list *frames);

#endif
