/* Many small allocations with one lifetime. A zeroed arena is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/bytes.h"

struct arena {
	struct arena_block *newest;
	unsigned char *next; /* the unused rest of the newest block */
	size_t left;
	size_t block_size; /* of the latest block that it has used */
};

/* Uninitialised memory, aligned for any integer or pointer. */
void *arena_allocate(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_zeroed(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *data, size_t size)
	__attribute__((returns_nonnull));

static inline struct bytes arena_keep(struct arena *arena, struct bytes b)
{
	return bytes_of(arena_copy(arena, b.data, b.len), b.len);
}

/*
 * Make all allocations of `from` live as long as those of `to`. `from` goes on filling the block
 * that it has given away, so it must not be used once `to` has been reset or freed.
 */
void arena_give(struct arena *from, struct arena *to);

/* End the life of all allocations, keeping some memory for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
