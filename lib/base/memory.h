/*
 * Allocation that does not fail, and growable arrays. Lengths from a file are checked against
 * the file before they get here, so running out means that the job is too large for the
 * machine, which no caller could mend. Release everything with free().
 */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdlib.h>
#include <stdnoreturn.h>
#include <string.h>

/* Called, on any thread, when memory runs out. It must not return. The default is abort. */
void memory_on_exhaustion(void (*handler)(void));

noreturn void memory_exhausted(void);

void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *allocate_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
char *duplicate_string(const char *text);

/* Grow `items` to hold at least `wanted`, by enough that repeated growth takes linear time. */
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
	__attribute__((returns_nonnull));

/* A zeroed array is empty. The macros evaluate the array and the size more than once. */
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count, capacity;                                                            \
	}

#define ARRAY_RESERVE(a, wanted)                                                                   \
	((a).items && (wanted) <= (a).capacity                                                     \
		 ? (void)0                                                                         \
		 : (void)((a).items = array_grow((a).items, &(a).capacity, wanted,                 \
						 sizeof *(a).items)))

#define ARRAY_PUSH(a, ...)                                                                         \
	(ARRAY_RESERVE(a, (a).count + 1), (a).items[(a).count] = (__VA_ARGS__), (void)(a).count++)

#define ARRAY_APPEND(a, more, n)                                                                   \
	((n) == 0 ? (void)0                                                                        \
		  : (ARRAY_RESERVE(a, (a).count + (n)),                                            \
		     memcpy((a).items + (a).count, more, (n) * sizeof *(a).items),                 \
		     (void)((a).count += (n))))

/* Lengthen the array with zeroed items until it has at least `wanted`. */
#define ARRAY_EXTEND(a, wanted)                                                                    \
	((wanted) <= (a).count                                                                     \
		 ? (void)0                                                                         \
		 : (ARRAY_RESERVE(a, wanted),                                                      \
		    memset((a).items + (a).count, 0, ((wanted) - (a).count) * sizeof *(a).items),  \
		    (void)((a).count = (wanted))))

#define ARRAY_SORT(a, compare)                                                                     \
	((a).count > 1 ? qsort((a).items, (a).count, sizeof *(a).items, compare) : (void)0)

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
