/* Sorting things by their place in the source. They mostly come in order, or in runs that are. */
#ifndef COVERAGE_PLACES_H
#define COVERAGE_PLACES_H

#include "coverage/mapping.h"

/* A number that sorts as the position does. */
static inline uint64_t position_key(struct position position)
{
	return (uint64_t)position.line << 32 | position.column;
}

static inline struct position position_of_key(uint64_t key)
{
	return (struct position){ (uint32_t)(key >> 32), (uint32_t)key };
}

struct place {
	uint64_t major, minor;
	uint32_t rank; /* the third key */
	uint32_t id;   /* the caller's */
};

typedef ARRAY(struct place) place_list;

/* Ascending and stable. The capacity after the list's end is used for the work. */
void sort_places(place_list *list);

#endif
