#include "base/memory.h"

#include <stdint.h>

#include "base/system.h"

static void (*on_exhaustion)(void) = abort;

void memory_on_exhaustion(void (*handler)(void))
{
	on_exhaustion = handler;
}

void memory_exhausted(void)
{
	on_exhaustion();
	abort();
}

static void *checked(void *memory)
{
	if (!memory)
		memory_exhausted();
	return memory;
}

/* Never zero, so that a null result always means failure. */
static size_t total_size(size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX)
		memory_exhausted();
	return total ? total : 1;
}

static void *reallocate(void *memory, size_t count, size_t size)
{
	size_t total = total_size(count, size);

	return system_prefer_large_pages(checked(realloc(memory, total)), total);
}

void *allocate(size_t count, size_t size)
{
	return reallocate(NULL, count, size);
}

/* Not calloc: a page that is read before it is written faults twice, and then stops all threads. */
void *allocate_zeroed(size_t count, size_t size)
{
	return memset(allocate(count, size), 0, count * size);
}

char *duplicate_string(const char *text)
{
	return checked(strdup(text));
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
	/* With 32 bits, a gigabyte may still grow, but cannot double. */
	size_t step = *capacity > PTRDIFF_MAX / 2 / size ? *capacity / 8 : *capacity;
	size_t grown = *capacity ? *capacity + step : 4;

	*capacity = wanted > grown ? wanted : grown;
	return reallocate(items, *capacity, size);
}
