/* The content of a raw heap profile, before any program is asked about it. */
#ifndef FORMAT_HEAP_RAW_DUMPS_H
#define FORMAT_HEAP_RAW_DUMPS_H

#include "base/cursor.h"
#include "base/index.h"
#include "model/heap_traits.h"
#include "object/object.h"

enum { FIRST_RAW_WITH_BUILD_IDS = 3 };

/* An executable mapping. The main program's comes first. */
struct segment {
	uint64_t start, end;
	uint64_t offset; /* as stored: the load bias, or before version 3 a file offset */
	struct bytes build_id;
};

struct raw_context {
	uint64_t id;
	struct bytes addresses; /* 64 bits each, innermost first */
	size_t depth;           /* the number of addresses */
	size_t first_segment, segment_count;
	unsigned version;
	struct mib mib;
	const struct source_loc **locs; /* of each address; set by heap_raw_symbolize */
};

struct raw_dumps {
	unsigned version; /* of the first dump */
	struct heap_traits traits;
	ARRAY(struct segment) segments;
	size_t segments_of_first;           /* how many the first dump has */
	ARRAY(struct raw_context) contexts; /* each once, though several dumps may have it */
	struct index index;
	struct arena arena;
};

bool heap_raw_has_magic(struct bytes start);

/* The stored segments of the dump that `dump` starts with; empty if they are cut. */
struct bytes heap_raw_segments(struct bytes dump);

/* Append the id of each of those segments, empty if it has none. */
void heap_raw_build_ids(struct bytes dump, text_list *ids);

/* After damage, `dumps` holds the whole ones, or without salvage those before it. Always free it. */
int raw_dumps_load(struct raw_dumps *dumps, const struct input *in);
void raw_dumps_free(struct raw_dumps *dumps);

#endif
