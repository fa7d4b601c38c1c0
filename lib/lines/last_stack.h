/* A sample's stack mostly starts as that of the line before, so only what differs is parsed. */
#ifndef LINES_LAST_STACK_H
#define LINES_LAST_STACK_H

#include "model/record.h"

/* Zeroed at first. */
struct last_stack {
	struct buffer text; /* which the frames point into; empty if they cannot serve again */
	ARRAY(size_t) ends; /* of each frame but the last: the position after its comma */
	frame_list frames;
	size_t own_frame;
};

/*
 * Take the next field off *rest, as the stack of a record that has its name. Returns null, or what
 * was expected in place of *culprit.
 */
const char *take_sample_stack(struct last_stack *last, struct bytes *rest, struct record *record,
			      struct arena *scratch, struct bytes *culprit);
void last_stack_free(struct last_stack *last);

#endif
