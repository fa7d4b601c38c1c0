#include "coverage/mapping_decode.h"

/* A region's first value, if it is no counter: a flag, then a file id or one of these kinds. */
enum { EXPANSION_FLAG = 4, KIND_SHIFT = 3 };
enum {
	STORED_CODE = 0,
	STORED_SKIPPED = 2,
	STORED_BRANCH = 4,
	STORED_DECISION = 5,
	STORED_CONDITION = 6
};

enum { SMALLEST_EXPRESSION = 2, SMALLEST_REGION = 5, MOST_CONDITIONS = INT16_MAX };

/* Each line of a region is output, so a few bytes must not ask for billions. */
enum { LAST_LINE = 1 << 24, SPARE_LINES = 1 << 24, LINES_FOR_REGION = 1 << 12 };

#define GAP_FLAG 0x80000000u
#define NO_REGION UINT32_MAX

struct file_id {
	uint32_t first, end; /* its regions */
	uint32_t expansion;  /* the region that expands it, or NO_REGION */
	uint32_t queued;     /* unrelated to the above: an item of a queue of file ids */
};

/* A value that was cut off reads as 0, which is then the cause to report. */
static int fault(struct mapping_decoder *d, const char *cause)
{
	if (cursor_check(&d->cursor, d->in) < 0)
		return -1;
	return damage_at(d->in, d->item, "the coverage mapping of %s: %s",
			 name_excerpt(&d->function->name).text, cause);
}

static size_t read_count(struct mapping_decoder *d, size_t item_size, const char *field)
{
	return cursor_count(&d->cursor, cursor_uleb(&d->cursor, field), item_size, field);
}

bool mapping_is_dummy(uint64_t hash, struct cursor mapping)
{
	if (hash != 0 || cursor_uleb(&mapping, "file ids") != 1)
		return false;
	cursor_uleb(&mapping, "a file");
	uint64_t expressions = cursor_uleb(&mapping, "expressions");
	uint64_t regions = cursor_uleb(&mapping, "regions");

	return expressions == 0 && regions == 1 &&
	       tag_of((counter_ref)cursor_uleb(&mapping, "a region")) == TAG_ZERO &&
	       !mapping.missing;
}

static int read_paths(struct mapping_decoder *d, struct file_table *table)
{
	size_t count = read_count(d, 2, "the function's files");
	name_id *paths = arena_allocate(&d->mappings->arena, count * sizeof *paths);

	ARRAY_RESERVE(d->file_ids, count);
	for (size_t id = 0; id < count; id++) {
		d->item = d->cursor.pos;
		uint64_t index = cursor_uleb(&d->cursor, "the index of a file");

		if (index >= table->count)
			return fault(d, "a file is not in the file table");
		paths[id] = file_table_path(table, (size_t)index, &d->mappings->paths);
		d->file_ids.items[id].expansion = NO_REGION;
	}
	d->function->paths = paths;
	d->function->path_count = (uint32_t)count;
	return 0;
}

static int take_counter(struct mapping_decoder *d, uint64_t value, counter_ref *ref)
{
	if (value > UINT32_MAX)
		return fault(d, "a counter is out of range");
	*ref = tag_of((counter_ref)value) == TAG_ZERO ? TAG_ZERO : (counter_ref)value;
	if (tag_of(*ref) < TAG_SUBTRACT)
		return 0;
	if (index_of(*ref) >= d->order.stored.count)
		return fault(d, "an expression is out of range");
	d->order.stored.items[index_of(*ref)].operation = tag_of(*ref);
	return 0;
}

static int read_counters(struct mapping_decoder *d, counter_ref *first, counter_ref *second)
{
	if (take_counter(d, cursor_uleb(&d->cursor, "a counter"), first) < 0)
		return -1;
	return take_counter(d, cursor_uleb(&d->cursor, "a counter"), second);
}

static int read_expressions(struct mapping_decoder *d)
{
	size_t count = read_count(d, SMALLEST_EXPRESSION, "the expressions");

	d->order.stored.count = 0;
	ARRAY_EXTEND(d->order.stored, count);
	for (size_t i = 0; i < count; i++) {
		counter_ref *operands = d->order.stored.items[i].operands;

		d->item = d->cursor.pos;
		if (read_counters(d, &operands[0], &operands[1]) < 0)
			return -1;
	}
	return 0;
}

static int read_decision(struct mapping_decoder *d, struct region *r)
{
	uint64_t bitmap_index = cursor_uleb(&d->cursor, "a decision");
	uint64_t conditions = cursor_uleb(&d->cursor, "a decision");

	if (bitmap_index > UINT32_MAX || conditions == 0 || conditions > MOST_CONDITIONS)
		return fault(d,
			     "a decision's bitmap index or number of conditions is out of range");
	r->kind = REGION_DECISION;
	r->decision.bitmap_index = (uint32_t)bitmap_index;
	r->decision.conditions = (uint32_t)conditions;
	return 0;
}

static int read_condition(struct mapping_decoder *d, struct region *r)
{
	if (read_counters(d, &r->counter, &r->false_counter) < 0)
		return -1;
	uint64_t id = cursor_uleb(&d->cursor, "a condition");
	uint64_t if_true = cursor_uleb(&d->cursor, "a condition");
	uint64_t if_false = cursor_uleb(&d->cursor, "a condition");

	if (id == 0 || (id | if_true | if_false) > MOST_CONDITIONS)
		return fault(d, "a condition's id is out of range");
	r->kind = REGION_CONDITION;
	r->condition.id = (uint16_t)id;
	r->condition.next[false] = (uint16_t)if_false;
	r->condition.next[true] = (uint16_t)if_true;
	return 0;
}

static int read_kind(struct mapping_decoder *d, struct region *r)
{
	uint64_t value = cursor_uleb(&d->cursor, "a region");

	if (tag_of((counter_ref)value) != TAG_ZERO)
		return take_counter(d, value, &r->counter);
	if (value & EXPANSION_FLAG) {
		if (value >> KIND_SHIFT >= d->function->path_count)
			return fault(d, "an expanded file id is out of range");
		r->kind = REGION_EXPANSION;
		r->expanded_id = (uint32_t)(value >> KIND_SHIFT);
		return 0;
	}
	switch (value >> KIND_SHIFT) {
	case STORED_CODE:
		return 0;
	case STORED_SKIPPED:
		r->kind = REGION_SKIPPED;
		return 0;
	case STORED_BRANCH:
		r->kind = REGION_BRANCH;
		return read_counters(d, &r->counter, &r->false_counter);
	case STORED_DECISION:
		return read_decision(d, r);
	case STORED_CONDITION:
		return read_condition(d, r);
	default:
		return fault(d, "a region is of an unknown kind");
	}
}

static int read_extent(struct mapping_decoder *d, struct region *r, uint32_t previous_line)
{
	uint64_t advance = cursor_uleb(&d->cursor, "a region");
	uint64_t start_column = cursor_uleb(&d->cursor, "a region");
	uint64_t height = cursor_uleb(&d->cursor, "a region");
	uint64_t end_column = cursor_uleb(&d->cursor, "a region");

	if ((advance | start_column | height | end_column) > UINT32_MAX ||
	    previous_line + advance + height > LAST_LINE)
		return fault(d, "a line or column is out of range");
	r->start = (struct position){ previous_line + (uint32_t)advance, (uint32_t)start_column };
	r->end = (struct position){ r->start.line + (uint32_t)height,
				    (uint32_t)end_column & ~GAP_FLAG };
	if (end_column & GAP_FLAG)
		r->kind = REGION_GAP;
	if (r->start.column == 0 && r->end.column == 0) { /* whole lines */
		r->start.column = 1;
		r->end.column = UINT32_MAX;
	}
	if (height == 0 && r->end.column < r->start.column)
		return fault(d, "a region ends before it starts");
	return 0;
}

/* Count the lines that the region adds to those of its file id, which reach to *last_line. */
static int count_lines(struct mapping_decoder *d, const struct region *r, uint32_t *last_line)
{
	d->region_total++;
	if (r->end.line <= *last_line)
		return 0;
	d->line_total += r->end.line - max_u64(r->start.line, *last_line);
	*last_line = r->end.line;
	if (d->line_total > SPARE_LINES + d->region_total * LINES_FOR_REGION)
		return fault(d, "the program's regions span too many lines");
	return 0;
}

static int read_regions(struct mapping_decoder *d, uint32_t id)
{
	size_t count = read_count(d, SMALLEST_REGION, "the regions");
	struct file_id *ids = d->file_ids.items;

	ARRAY_RESERVE(d->regions, d->regions.count + count);
	ids[id].first = (uint32_t)d->regions.count;
	ids[id].end = (uint32_t)(d->regions.count + count);
	for (uint32_t line = 0, last_line = 0; count--; d->regions.count++) {
		struct region *r = &d->regions.items[d->regions.count];

		d->item = d->cursor.pos;
		*r = (struct region){ .file_id = id, .kind = REGION_CODE };
		if (read_kind(d, r) < 0 || read_extent(d, r, line) < 0)
			return -1;
		line = r->start.line;
		if (count_lines(d, r, &last_line) < 0)
			return -1;
		if (r->kind != REGION_EXPANSION)
			continue;
		if (ids[r->expanded_id].expansion != NO_REGION)
			return fault(d, "a file id is expanded twice");
		ids[r->expanded_id].expansion = (uint32_t)d->regions.count;
	}
	return 0;
}

static int order_expressions(struct mapping_decoder *d)
{
	bool has_code = false;

	d->order.ordered.count = 0;
	d->order.counter_count = 0;
	for (size_t i = 0; i < d->regions.count; i++) {
		struct region *r = &d->regions.items[i];

		if (!order_expression(&d->order, &r->counter) ||
		    (r->false_counter && !order_expression(&d->order, &r->false_counter)))
			return fault(d, "an expression depends on itself");
		has_code |= r->kind < REGION_BRANCH;
	}
	return has_code ? 0 : fault(d, "it has no region of code");
}

/* List the file ids from the outside in, and hand their first counters back out. */
static int resolve_expansions(struct mapping_decoder *d)
{
	struct file_id *ids = d->file_ids.items;
	struct region *regions = d->regions.items;
	uint32_t listed = 0;

	for (uint32_t id = 0; id < d->function->path_count; id++)
		if (ids[id].expansion == NO_REGION)
			ids[listed++].queued = id;
	for (uint32_t i = 0; i < listed && listed < d->function->path_count; i++) {
		const struct file_id *outer = &ids[ids[i].queued];

		for (uint32_t r = outer->first; r < outer->end; r++)
			if (regions[r].kind == REGION_EXPANSION)
				ids[listed++].queued = regions[r].expanded_id;
	}
	if (listed < d->function->path_count)
		return fault(d, "a file id is expanded within itself");
	while (listed--) {
		const struct file_id *inner = &ids[ids[listed].queued];

		if (inner->expansion != NO_REGION && inner->first < inner->end)
			regions[inner->expansion].counter = regions[inner->first].counter;
	}
	return 0;
}

int mapping_decode(struct mapping_decoder *d, struct cursor mapping, struct file_table *table,
		   struct function_mapping *function)
{
	struct arena *arena = &d->mappings->arena;

	d->function = function;
	d->cursor = mapping;
	d->regions.count = 0;
	if (read_paths(d, table) < 0 || read_expressions(d) < 0)
		return -1;
	for (uint32_t id = 0; id < function->path_count; id++)
		if (read_regions(d, id) < 0)
			return -1;
	d->item = mapping.pos;
	if (cursor_check(&d->cursor, d->in) < 0 || order_expressions(d) < 0 ||
	    resolve_expansions(d) < 0)
		return -1;
	function->counter_count = d->order.counter_count;
	function->expression_count = (uint32_t)d->order.ordered.count;
	function->expressions = arena_copy(arena, d->order.ordered.items,
					   d->order.ordered.count * sizeof(struct expression));
	function->region_count = (uint32_t)d->regions.count;
	function->regions =
		arena_copy(arena, d->regions.items, d->regions.count * sizeof(struct region));
	return 0;
}

void mapping_decoder_free(struct mapping_decoder *d)
{
	expression_order_free(&d->order);
	free(d->regions.items);
	free(d->file_ids.items);
}
