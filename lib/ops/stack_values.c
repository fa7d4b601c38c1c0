#include "ops/stack_values.h"

#include "ops/contexts.h"

struct valuer {
	struct sink sink;
	unsigned parts;
	struct source_lines *lines;
	bool has_probes;
	struct contexts contexts;
	struct stack_values out;
	struct keyset rows; /* a stack with a part and a class; numbered as out.rows */
};

static uint32_t join(struct keyset *set, uint32_t upper, uint32_t lower)
{
	return keyset_add(set, (uint64_t)upper << 32 | lower);
}

static uint32_t place_of(struct valuer *v, const struct record *record, const struct name *name,
			 uint32_t offset)
{
	name_id function = name_table_add(&v->out.functions, name);
	bool is_probe = v->has_probes && !record->mib;
	struct source_line at;
	bool known = source_lines_find(v->lines, name_at(&v->out.functions, function),
				       is_probe ? 0 : offset, &at);

	return join(&v->out.places, function, known ? at.line : 0);
}

/* The stack of the first `depth` frames of a record, of which the last is at `offset`. */
static uint32_t stack_of(struct valuer *v, const struct record *record, size_t depth,
			 uint32_t offset)
{
	uint32_t stack = NO_KEY;
	uint32_t location = NO_KEY;

	if (depth == 0)
		location = join(&v->out.locations, NO_KEY, place_of(v, record, &record->name, 0));
	for (size_t i = 0; i < depth; i++) {
		const struct frame *frame = &record->frames[i];

		if (i && !(record->mib ? frame->inlined : i > record->own_frame)) {
			stack = join(&v->out.stacks, stack, location);
			location = NO_KEY;
		}
		location = join(
			&v->out.locations, location,
			place_of(v, record, &frame->name, i + 1 < depth ? frame->line : offset));
	}
	return join(&v->out.stacks, stack, location);
}

/* Valid until the next call. */
static struct valued_stack *row_of(struct valuer *v, const struct record *record, size_t depth,
				   uint32_t offset)
{
	struct valued_stack row = { .stack = stack_of(v, record, depth, offset),
				    .part = part_of(record),
				    .class = record->mib ? contexts_class(&v->contexts, record)
							 : HEAP_NOT_COLD };
	uint32_t id = join(&v->rows, row.stack, (uint32_t)row.class * PARTS + row.part);

	if (id == v->out.rows.count)
		ARRAY_PUSH(v->out.rows, row);
	return &v->out.rows.items[id];
}

static void add_value(struct valued_stack *row, int value, uint64_t amount)
{
	row->values[value] = saturating_add(row->values[value], amount);
}

static void value_counters(struct valuer *v, const struct record *record)
{
	struct valued_stack *row = row_of(v, record, 0, 0);

	v->out.present |= 1U << BY_SUM | 1U << BY_MAX | 1U << BY_ENTRY;
	for (size_t i = 0; i < record->counter_count; i++) {
		add_value(row, BY_SUM, record->counters[i]);
		row->values[BY_MAX] = max_u64(row->values[BY_MAX], record->counters[i]);
	}
	if (record->counter_count)
		add_value(row, BY_ENTRY, record->counters[0]);
}

static void value_samples(struct valuer *v, const struct record *record)
{
	size_t depth = record->frame_count;

	v->out.present |= 1U << BY_TOTAL | 1U << BY_LINES | 1U << BY_HEAD;
	if (record->type == RECORD_LINE) {
		add_value(row_of(v, record, depth, (uint32_t)(record->location >> 32)), BY_LINES,
			  record->count);
		return;
	}
	struct valued_stack *row = row_of(v, record, depth, 0);

	add_value(row, BY_TOTAL, record->count);
	if (record_is_inlined(record)) {
		row = row_of(v, record, depth - 1, 0);
		row->inlined = saturating_add(row->inlined, record->count);
	} else {
		add_value(row, BY_HEAD, record->head);
	}
}

static void value_context(struct valuer *v, const struct record *record)
{
	static const struct {
		int value;
		enum mib_field field;
	} sums[] = { { BY_BYTES, MIB_TOTAL_SIZE },
		     { BY_ALLOCS, MIB_ALLOC_COUNT },
		     { VALUE_ACCESSES, MIB_TOTAL_ACCESSES },
		     { VALUE_LIFETIME, MIB_TOTAL_LIFETIME } };
	size_t depth = record->frame_count;
	struct valued_stack *row =
		row_of(v, record, depth, depth ? record->frames[depth - 1].line : 0);

	for (size_t i = 0; i < COUNT_OF(sums); i++) {
		if (record->mib->fields & MIB_BIT(sums[i].field))
			v->out.present |= 1U << sums[i].value;
		add_value(row, sums[i].value, record->mib->values[sums[i].field]);
	}
}

static int value_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct valuer *v = (struct valuer *)sink;
	enum part part = part_of(record);

	(void)report;
	if (!(v->parts & 1U << part))
		return 0;
	switch (part) {
	case PART_COUNTERS:
	case PART_CS_COUNTERS:
		value_counters(v, record);
		break;
	case PART_SAMPLES:
		value_samples(v, record);
		break;
	case PART_HEAP:
		value_context(v, record);
		break;
	case PARTS:
		break;
	}
	return 0;
}

struct stack_values value_stacks(const struct profile *profile, struct source_lines *lines,
				 unsigned threads)
{
	struct valuer v = { .sink.put = value_record,
			    .parts = summed_parts(profile),
			    .lines = lines,
			    .has_probes = profile_has_probes(profile),
			    .contexts.thresholds = default_thresholds };

	contexts_gather(&v.contexts, 0, profile);
	profile_walk(profile, threads, &v.sink, NULL);
	for (size_t i = 0; i < v.out.rows.count; i++) {
		struct valued_stack *row = &v.out.rows.items[i];

		row->values[BY_TOTAL] -= min_u64(row->values[BY_TOTAL], row->inlined);
	}
	contexts_free(&v.contexts);
	keyset_free(&v.rows);
	return v.out;
}

void stack_values_free(struct stack_values *values)
{
	name_table_free(&values->functions);
	keyset_free(&values->places);
	keyset_free(&values->locations);
	keyset_free(&values->stacks);
	free(values->rows.items);
}
