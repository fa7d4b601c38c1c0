/* Frames of call stacks, and how lines spell them: outermost first, joined by commas. */
#ifndef MODEL_STACK_H
#define MODEL_STACK_H

#include "model/name.h"

/* Real heap stacks have a few hundred frames, and samples are inlined a few dozen deep. */
enum { DEEPEST_HEAP_STACK = 10000, DEEPEST_NESTING = 1000 };
#define TOO_DEEP "functions are nested more than 1000 deep"

/* A place in a function. In a data access profile, the name is that of a source file. */
struct frame {
	struct name name;
	uint32_t line;     /* counted from the function's first */
	uint32_t column;   /* in a sample profile, the discriminator */
	uint64_t checksum; /* of a function with probes */
	bool inlined;      /* in a heap stack: into the frame before it */
};

typedef ARRAY(struct frame) frame_list;

/* The innermost frame is written as "." if it is in the function `own`, which may be null. */
void put_heap_stack(struct buffer *out, const struct frame *frames, size_t count,
		    const struct name *own);

/* Frame `own` is written as ".", and the last one without its location. */
void put_sample_stack(struct buffer *out, const struct frame *frames, size_t count, size_t own);

/* What follows the name in such a frame: any checksum, and then the way to the next frame. */
void put_frame_checksum(struct buffer *out, uint64_t checksum);
void put_call_site(struct buffer *out, uint64_t location);

/* A sample's line and discriminator as one number, which sorts as the pair does. */
static inline uint64_t location_of(uint32_t line, uint32_t discriminator)
{
	return (uint64_t)line << 32 | discriminator;
}

static inline uint64_t frame_location(const struct frame *frame)
{
	return location_of(frame->line, frame->column);
}

static inline void set_frame_location(struct frame *frame, uint64_t location)
{
	frame->line = (uint32_t)(location >> 32);
	frame->column = (uint32_t)location;
}

/* "LINE", or with a discriminator "LINE/DISCRIMINATOR"; LLVM's text has another separator. */
void put_location(struct buffer *out, uint64_t location, int separator);
bool parse_location(struct bytes text, int separator, uint64_t *location);

/* "FILE:LINE". */
void put_source_line(struct buffer *out, const struct frame *frame);

/*
 * These append to `frames`, and return null or what they expected in place of *culprit, which is
 * empty if the whole is at fault. A sample's stack goes on from the frames that are there, and
 * *own_frame says whether "." is among those.
 */
const char *parse_heap_stack(struct bytes text, const struct name *own, struct arena *scratch,
			     frame_list *frames, struct bytes *culprit);
const char *parse_sample_stack(struct bytes text, const struct name *own, struct arena *scratch,
			       frame_list *frames, size_t *own_frame, struct bytes *culprit);
const char *parse_source_line(struct bytes text, struct arena *scratch, frame_list *frames);

#endif
