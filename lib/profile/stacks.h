/*
 * Heap frames and stacks, each kept once. Stacks form a tree, so that they share
 * their outer frames. A zeroed table is empty.
 */
#ifndef PROFILE_STACKS_H
#define PROFILE_STACKS_H

#include "base/index.h"
#include "model/name_table.h"
#include "model/stack.h"

typedef uint32_t stack_id;
#define NO_STACK UINT32_MAX

struct heap_frame {
	uint64_t function; /* the hash of its name: LLVM's GUID */
	uint32_t line, column;
	bool inlined;
	stack_id alone; /* the stack of just this frame; only in a table */
};

/* A stack is its innermost frame, and the stack of the others, which has a lower id. */
struct stack_node {
	stack_id outer;
	uint32_t frame;
	uint16_t depth;
	uint8_t group;  /* how many frames its innermost inlined group has, up to UINT8_MAX */
	stack_id inner; /* the first that extends it, so that only later ones need the index */
};

struct stack_table {
	ARRAY(struct heap_frame) frames;
	ARRAY(bool) inlined; /* of each frame again, small enough for the cache */
	ARRAY(struct stack_node) nodes;
	struct index frame_index, node_index;
	ARRAY(struct heap_frame) given; /* scratch */
};

static inline const struct stack_node *stack_at(const struct stack_table *table, stack_id stack)
{
	return &table->nodes.items[stack];
}

static inline const struct heap_frame *innermost_frame(const struct stack_table *table,
						       stack_id stack)
{
	return &table->frames.items[stack_at(table, stack)->frame];
}

/* These find or make what they return. */
uint32_t stacks_frame(struct stack_table *table, const struct heap_frame *frame);
stack_id stacks_push(struct stack_table *table, stack_id outer, uint32_t frame);
stack_id stacks_add(struct stack_table *table, const struct frame *frames, size_t count,
		    struct name_table *names);

/* Start fetching what stacks_push would need. */
void stacks_prefetch_push(const struct stack_table *table, stack_id outer, uint32_t frame);

/* A frame as lines have it before another, with the comma. It is empty if it does not fit. */
struct spelled_frame {
	unsigned char text[31];
	uint8_t len;
};

/* By id. Free the result. */
struct spelled_frame *stacks_spell_frames(const struct stack_table *table,
					  const struct name_table *names);

/* The ids of the frames of several stacks, each outermost first. */
typedef ARRAY(uint32_t) frame_id_list;

/* Replace the content of `frames`. Going up several stacks at once takes no longer than one. */
enum { STACKS_AT_ONCE = 16 };
void stacks_list_frames(const struct stack_table *table, const stack_id *stacks, size_t count,
			frame_id_list *frames);

/* Replace the content of `frames` with the frames that have these ids. */
void stacks_expand(const struct stack_table *table, const uint32_t *ids, size_t count,
		   const struct name_table *names, frame_list *frames);

/* The place of each stack in an order that depends on content alone. Free the result. */
uint32_t *stacks_rank(const struct stack_table *table);

struct stack_table stacks_copy(const struct stack_table *table);
void stacks_free(struct stack_table *table);

#endif
