/* Sixteen bytes at once; compilers use vector instructions where they exist. */
#ifndef BASE_LANES_H
#define BASE_LANES_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/bytes.h"

/* Without SSE gcc warns of how vectors are passed, which is nothing to inline functions. */
#ifdef __i386__
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

typedef signed char lanes __attribute__((vector_size(16)));

static inline lanes load_lanes(const unsigned char *at)
{
	lanes loaded;

	memcpy(&loaded, at, sizeof loaded);
	return loaded;
}

#ifdef __SSE2__
static inline bool any_lane(lanes found)
{
	return _mm_movemask_epi8((__m128i)found) != 0;
}

static inline size_t first_lane(lanes found)
{
	return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)found));
}
#else
static inline bool any_lane(lanes found)
{
	uint64_t halves[2];

	memcpy(halves, &found, sizeof halves);
	return halves[0] | halves[1];
}

/* The position of the first lane that is set, of which there must be one. */
static inline size_t first_lane(lanes found)
{
	uint64_t low = load_le64(&found);
	uint64_t high = load_le64((const unsigned char *)&found + 8);

	uint64_t in_high = -(uint64_t)!low; /* no processor could predict a branch on it */

	return (size_t)__builtin_ctzll(low | (high & in_high)) / 8 + (size_t)(in_high & 8);
}
#endif

#endif
