/*
 * Regions cut into segments, and segments into lines, as llvm-cov does it. An outline does not
 * depend on counts, so one serves any number of profiles.
 */
#ifndef COVERAGE_OUTLINE_H
#define COVERAGE_OUTLINE_H

#include "coverage/places.h"

#define NO_SLOT UINT32_MAX

/* The regions with one start and end. Only those of the first kind among them count. */
struct extent {
	struct position start, end;
	enum region_kind kind;
};

/* From here on, the source has the count of an extent, or none. */
struct segment {
	uint32_t line;
	uint32_t extent; /* NO_SLOT if there is no count */
	bool is_entry, is_gap;
	bool may_repeat; /* it is ignored if it only repeats the count before it */
};

/* A zeroed outline is empty. */
struct outline {
	ARRAY(struct extent) extents; /* by start, the longest first */
	ARRAY(struct segment) segments;
};

/* Not a branch, a decision or a condition. */
static inline bool region_has_lines(const struct region *region)
{
	return region->kind <= REGION_GAP;
}

static inline struct place region_place(const struct region *region, uint32_t id)
{
	return (struct place){ position_key(region->start), ~position_key(region->end),
			       region->kind, id };
}

/*
 * Replace the outline with that of `regions`, which come from region_place and are used up.
 * slots[id] becomes the extent to whose count that region adds, or NO_SLOT.
 */
void outline_build(struct outline *outline, place_list *regions, uint32_t *slots);
void outline_free(struct outline *outline);

/* Lines that have code and the same count. Both ends are included. */
struct line_span {
	uint32_t first, last;
	uint64_t count;
};

typedef ARRAY(struct line_span) line_spans;

/* Replace *spans with the lines of the outline, in order, given the count of each extent. */
void outline_lines(const struct outline *outline, const uint64_t *counts, line_spans *spans);

#endif
