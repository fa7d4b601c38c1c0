/*
 * One llvm-symbolizer process for one program, and its answers so far. A zeroed one has
 * not been started.
 */
#ifndef OBJECT_SYMBOLIZER_H
#define OBJECT_SYMBOLIZER_H

#include <sys/types.h>

#include "base/keyset.h"
#include "object/elf.h"

struct source_frame {
	struct bytes function; /* its linkage name */
	uint32_t line_offset, column;
};

/* The frames at an address, innermost first; none if the debug information names no function. */
struct source_place {
	const struct source_frame *frames;
	size_t count;
	bool in_allocator; /* one of the heap profiler's own */
};

struct symbolizer {
	pid_t process;
	bool failed;
	int questions[2];
	struct input answers;
	struct keyset addresses;
	ARRAY(struct source_place) places; /* of the addresses that have been answered */
	struct arena arena;
};

/* Addresses are those of the ELF file. A new one waits for symbolizer_answer. */
static inline uint32_t symbolizer_ask(struct symbolizer *s, uint64_t address)
{
	return keyset_add(&s->addresses, address);
}

/* Fill in `places`, by the numbers that symbolizer_ask gave. */
int symbolizer_answer(struct symbolizer *s, const struct elf *elf, struct report *report);
void symbolizer_stop(struct symbolizer *s);

#endif
