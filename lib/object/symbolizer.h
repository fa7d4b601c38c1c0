/*
 * One llvm-symbolizer process for one program, and its answers so far. A zeroed one has
 * not been started.
 */
#ifndef OBJECT_SYMBOLIZER_H
#define OBJECT_SYMBOLIZER_H

#include "base/keyset.h"
#include "base/process.h"
#include "object/object.h"

struct source_frame {
	struct bytes function; /* its linkage name */
	uint32_t line_offset, column;
};

/* The frames at an address, innermost first; none if the debug information names no function. */
struct source_loc {
	const struct source_frame *frames;
	size_t count;
	bool in_allocator; /* the address is in the heap profiler's malloc or new */
};

struct symbolizer {
	struct process process;
	bool failed;
	unsigned char newline; /* what stands for one in a name */
	struct input answers;
	struct keyset addresses;
	ARRAY(struct source_loc *) locs; /* numbered like the addresses */
	size_t answered;
	struct arena arena;
};

/*
 * The location of an address of the object: the same for the same address, until symbolizer_stop.
 * It is empty until symbolizer_answer fills it in, and never changes afterwards.
 */
const struct source_loc *symbolizer_ask(struct symbolizer *s, uint64_t address);
int symbolizer_answer(struct symbolizer *s, struct object *object, struct report *report);
void symbolizer_stop(struct symbolizer *s);

#endif
