#include "coverage/outline.h"

#include "base/number.h"

static void merge_regions(struct outline *outline, place_list *regions, uint32_t *slots)
{
	const struct place *first = NULL;

	sort_places(regions);
	outline->extents.count = 0;
	for (size_t i = 0; i < regions->count; i++) {
		const struct place *region = &regions->items[i];

		if (!first || region->major != first->major || region->minor != first->minor) {
			first = region;
			ARRAY_PUSH(outline->extents,
				   (struct extent){ position_of_key(region->major),
						    position_of_key(~region->minor),
						    (enum region_kind)region->rank });
		}
		slots[region->id] = region->rank == first->rank
					    ? (uint32_t)outline->extents.count - 1
					    : NO_SLOT;
	}
}

/* A walk through the extents in the order of their starts. */
struct sweep {
	struct outline *outline;
	const struct place *ends, *ends_limit; /* of the extents that are not closed, ascending */
	uint32_t *outer; /* by extent: the innermost open one at the time it was opened */
	uint32_t inner;  /* the last opened that is still open, or NO_SLOT */
};

/* A segment whose extent is NO_SLOT counts as skipped code. */
static void emit(struct outline *outline, uint32_t line, uint32_t extent, bool is_entry)
{
	enum region_kind kind =
		extent == NO_SLOT ? REGION_SKIPPED : outline->extents.items[extent].kind;

	ARRAY_PUSH(outline->segments,
		   (struct segment){ line, kind == REGION_SKIPPED ? NO_SLOT : extent, is_entry,
				     kind == REGION_GAP, !is_entry && extent != NO_SLOT });
}

static const struct place *last_with_same_end(const struct place *end, const struct place *limit)
{
	while (end + 1 < limit && end[1].major == end->major)
		end++;
	return end;
}

/* Close the extents that end at or before `until`. Unless `is_final`, another starts there. */
static void close_extents(struct sweep *sweep, uint64_t until, bool is_final)
{
	const struct extent *extents = sweep->outline->extents.items;
	const struct place *limit = sweep->ends;

	while (limit < sweep->ends_limit && limit->major <= until)
		limit++;
	while (sweep->inner != NO_SLOT && position_key(extents[sweep->inner].end) <= until)
		sweep->inner = sweep->outer[sweep->inner];
	while (sweep->ends < limit) {
		uint64_t end = sweep->ends->major;

		sweep->ends = last_with_same_end(sweep->ends, limit) + 1;
		if (end != until || is_final)
			emit(sweep->outline, position_of_key(end).line,
			     sweep->ends < limit ? last_with_same_end(sweep->ends, limit)->id
						 : sweep->inner,
			     false);
	}
}

static void open_extent(struct sweep *sweep, uint32_t id)
{
	struct outline *outline = sweep->outline;
	const struct extent *extent = &outline->extents.items[id];
	uint64_t start = position_key(extent->start);
	uint32_t line = extent->start.line;
	bool is_last = id + 1 == outline->extents.count;
	bool is_entry = extent->kind != REGION_GAP;

	close_extents(sweep, start, false);
	if (start != position_key(extent->end)) {
		if (is_last || position_key(extent[1].start) != start)
			emit(outline, line, id, is_entry);
		sweep->outer[id] = sweep->inner;
		sweep->inner = id;
	} else if (is_last || extent->kind == REGION_SKIPPED) {
		emit(outline, line, NO_SLOT, is_entry);
		if (sweep->inner != NO_SLOT)
			emit(outline, line, sweep->inner, false);
	} else {
		emit(outline, line, sweep->inner == NO_SLOT ? id : sweep->inner, is_entry);
	}
}

void outline_build(struct outline *outline, place_list *regions, uint32_t *slots)
{
	place_list *ends = regions;

	merge_regions(outline, regions, slots);
	ends->count = 0;
	for (uint32_t id = 0; id < outline->extents.count; id++) {
		uint64_t end = position_key(outline->extents.items[id].end);

		if (end != position_key(outline->extents.items[id].start))
			ARRAY_PUSH(*ends, (struct place){ .major = end, .id = id });
	}
	sort_places(ends);
	struct sweep sweep = { outline, ends->items, ends->items + ends->count,
			       allocate(outline->extents.count + 1, sizeof *sweep.outer), NO_SLOT };

	outline->segments.count = 0;
	for (uint32_t id = 0; id < outline->extents.count; id++)
		open_extent(&sweep, id);
	close_extents(&sweep, UINT64_MAX, true);
	free(sweep.outer);
	ends->count = 0;
}

void outline_free(struct outline *outline)
{
	free(outline->extents.items);
	free(outline->segments.items);
	*outline = (struct outline){ 0 };
}

/* What the latest segment that was not ignored says. */
struct carried {
	uint64_t count;
	bool has_count, is_entry;
};

/* Take in the segments of one line, and return the first of the next. */
static const struct segment *read_line(const struct segment *segment, const struct segment *end,
				       const uint64_t *counts, struct carried *carried,
				       line_spans *spans)
{
	struct line_span span = { segment->line, segment->line, carried->count };
	bool is_mapped = carried->has_count;
	bool is_first = true;

	for (; segment < end && segment->line == span.first; segment++) {
		bool has_count = segment->extent != NO_SLOT;
		uint64_t count = has_count ? counts[segment->extent] : 0;

		if (segment->may_repeat && !carried->is_entry && carried->has_count == has_count &&
		    carried->count == count)
			continue;
		if (segment->is_entry && (has_count || is_first))
			is_mapped = has_count;
		if (segment->is_entry && !segment->is_gap)
			span.count = max_u64(span.count, count);
		is_first = false;
		*carried = (struct carried){ count, has_count, segment->is_entry };
	}
	if (is_mapped)
		ARRAY_PUSH(*spans, span);
	return segment;
}

void outline_lines(const struct outline *outline, const uint64_t *counts, line_spans *spans)
{
	struct carried carried = { .is_entry = true }; /* so that the first segment is no repeat */

	spans->count = 0;
	if (!outline->segments.count)
		return;
	const struct segment *end = outline->segments.items + outline->segments.count;

	for (const struct segment *next = outline->segments.items; next < end;) {
		uint32_t line = next->line;

		next = read_line(next, end, counts, &carried, spans);
		if (next < end && carried.has_count && next->line - line > 1)
			ARRAY_PUSH(*spans,
				   (struct line_span){ line + 1, next->line - 1, carried.count });
	}
}
