#include "format/instr/proftext_read.h"

#include <strings.h>

#include "format/instr/normalize.h"
#include "format/instr/proftext.h"

static const struct {
	const char *word;
	uint32_t set, clear;
} headers[] = {
	{ ":fe", 0, 0 },
	{ ":ir", FLAG_IR, 0 },
	{ ":csir", FLAG_IR | FLAG_CS, 0 },
	{ ":entry_first", FLAG_ENTRY, 0 },
	{ ":not_entry_first", 0, FLAG_ENTRY },
	{ ":instrument_loop_entries", FLAG_LOOP, 0 },
	{ ":single_byte_coverage", FLAG_BYTE, 0 },
	{ TRACES_HEADER, FLAG_TEMPORAL, 0 },
};

/* The whole text is buffered, so items stay valid. */
struct reader {
	struct input *in;
	struct sink *sink;
	struct bytes item; /* the next one; its data is null at the end */
	struct func_traits traits;
	bool has_old_static_names, has_new_static_names;
	ARRAY(uint64_t) counters;
	ARRAY(struct name) names;
	value_list values; /* the key of a named target is its position in `names`, from 1 */
	struct buffer bitmap;
};

static void advance(struct reader *r)
{
	while (input_line(r->in, &r->item) > 0) {
		r->item = trim_blanks(r->item);
		if (r->item.len && r->item.data[0] != '#')
			return;
	}
	r->item = bytes_of(NULL, 0);
}

static int expected(const struct reader *r, const char *what)
{
	if (!r->item.data)
		return damage_in_line(r->in, "truncated: expected %s, found the end of the file",
				      what);
	return damage_in_line(r->in, "expected %s, found \"%s\"", what, excerpt(r->item).text);
}

static int take_decimal(struct reader *r, const char *what, uint64_t least, uint64_t most,
			uint64_t *number)
{
	if (!parse_decimal(r->item, number) || *number < least || *number > most)
		return expected(r, what);
	advance(r);
	return 0;
}

/* Decimal, hex after "0x", or octal after "0". */
static bool parse_any_base(struct bytes text, uint64_t *number)
{
	if (text.len < 2 || text.data[0] != '0')
		return parse_decimal(text, number);
	if (parse_hash(text, number))
		return true;
	*number = 0;
	for (size_t i = 1; i < text.len; i++) {
		if (text.data[i] < '0' || text.data[i] > '7' || *number >> 61)
			return false;
		*number = *number * 8 + (uint64_t)(text.data[i] - '0');
	}
	return true;
}

static int take_number(struct reader *r, const char *what, uint64_t most, uint64_t *number)
{
	if (!parse_any_base(r->item, number) || *number > most)
		return expected(r, what);
	advance(r);
	return 0;
}

static int read_trace(struct reader *r)
{
	uint64_t weight;

	if (take_number(r, "the weight of a trace", UINT64_MAX, &weight) < 0)
		return -1;
	if (!r->item.data)
		return expected(r, "the functions of a trace");
	r->names.count = 0;
	for (struct bytes rest = r->item, text; bytes_split(&rest, ',', &text);)
		if (trim_blanks(text).len)
			ARRAY_PUSH(r->names, name_of(trim_blanks(text)));
	advance(r);
	return put_stored_trace(r->sink, weight, r->names.items, r->names.count,
				spelling_of(&r->traits), r->in->report);
}

static int read_traces(struct reader *r)
{
	uint64_t count;
	uint64_t seen;

	if (take_number(r, "the number of traces", UINT64_MAX, &count) < 0 ||
	    take_number(r, "the number of traces seen", UINT64_MAX, &seen) < 0)
		return -1;
	for (uint64_t i = 0; i < count; i++)
		if (read_trace(r) < 0)
			return -1;
	struct record untraced = { .type = RECORD_UNTRACED, .count = seen - count };

	return seen > count ? sink_put(r->sink, &untraced, r->in->report) : 0;
}

static int read_header(struct reader *r)
{
	for (size_t i = 0; i < COUNT_OF(headers); i++) {
		if (r->item.len != strlen(headers[i].word) ||
		    strncasecmp((const char *)r->item.data, headers[i].word, r->item.len) != 0)
			continue;
		r->traits.flags = (r->traits.flags | headers[i].set) & ~headers[i].clear;
		advance(r);
		return headers[i].set == FLAG_TEMPORAL ? read_traces(r) : 0;
	}
	return expected(r, "a known header");
}

static int read_counters(struct reader *r)
{
	uint64_t count;

	if (take_decimal(r, "a number of counters above 0", 1, UINT32_MAX, &count) < 0)
		return -1;
	for (r->counters.count = 0; r->counters.count < count;) {
		uint64_t counter;

		if (take_decimal(r, "a counter", 0, UINT64_MAX, &counter) < 0)
			return -1;
		ARRAY_PUSH(r->counters, counter);
	}
	return 0;
}

/* Swift's names start with a dollar sign too, but do not go on with a number. */
static int read_bitmap(struct reader *r)
{
	uint64_t len;

	r->bitmap.len = 0;
	if (!bytes_start_with(r->item, "$") ||
	    !parse_any_base(trim_blanks(bytes_after(r->item, 1)), &len))
		return 0;
	for (advance(r); r->bitmap.len < len;) {
		uint64_t byte;

		if (take_number(r, "a byte of a bitmap", UINT8_MAX, &byte) < 0)
			return -1;
		put_byte(&r->bitmap, (int)byte);
	}
	return 0;
}

static int read_value(struct reader *r, uint64_t kind, uint64_t site)
{
	struct value value = { .site = (uint16_t)site, .kind = (uint8_t)kind };
	size_t colon = bytes_find_last(r->item, ':');
	struct bytes target = bytes_of(r->item.data, colon);

	if (colon == 0 || colon == r->item.len ||
	    !parse_decimal(bytes_after(r->item, colon + 1), &value.count) ||
	    (kind == VALUE_MEMOP && !parse_decimal(target, &value.key)))
		return expected(r, "VALUE:COUNT");
	if (kind != VALUE_MEMOP && !bytes_are(target, EXTERNAL_SYMBOL)) {
		ARRAY_PUSH(r->names, name_of(target));
		value.key = r->names.count;
	}
	ARRAY_PUSH(r->values, value);
	advance(r);
	return 0;
}

static int read_kind(struct reader *r, uint16_t sites[VALUE_KINDS])
{
	uint64_t kind;
	uint64_t site_count;

	if (take_decimal(r, "a value kind from 0 to 2", 0, VALUE_KINDS - 1, &kind) < 0 ||
	    take_decimal(r, "a number of sites up to 65535", 0, MOST_SITES, &site_count) < 0)
		return -1;
	sites[kind] = (uint16_t)max_u64(sites[kind], site_count);
	for (uint64_t site = 0, count; site < site_count; site++) {
		if (take_decimal(r, "a number of values", 0, UINT64_MAX, &count) < 0)
			return -1;
		for (; count > 0; count--)
			if (read_value(r, kind, site) < 0)
				return -1;
	}
	return 0;
}

static int read_values(struct reader *r, uint16_t sites[VALUE_KINDS])
{
	uint64_t kinds;

	r->values.count = r->names.count = 0;
	if (!parse_decimal(r->item, &kinds))
		return 0;
	if (take_decimal(r, "a name, or up to 3 value kinds", 0, VALUE_KINDS, &kinds) < 0)
		return -1;
	for (; kinds > 0; kinds--)
		if (read_kind(r, sites) < 0)
			return -1;
	return 0;
}

static int read_function(struct reader *r)
{
	struct func_counts func = { .name = name_of(r->item), .traits = r->traits };

	if (old_static_separator(r->item) < r->item.len)
		r->has_old_static_names = true;
	else if (new_static_separator(r->item) < r->item.len)
		r->has_new_static_names = true;
	advance(r);
	if (take_number(r, "a function's hash", UINT64_MAX, &func.hash) < 0 ||
	    read_counters(r) < 0 || read_bitmap(r) < 0 || read_values(r, func.traits.sites) < 0)
		return -1;
	func.counters = r->counters.items;
	func.counter_count = r->counters.count;
	func.values = r->values.items;
	func.value_count = r->values.count;
	func.bitmap = buffer_bytes(&r->bitmap);
	struct counter_batch batch = { &func, 1, target_at_position, .context = r->names.items };

	return put_stored_counters(r->sink, &batch, spelling_of(&r->traits), r->in);
}

static int read_headers(struct reader *r, struct sink *sink)
{
	int status = 0;

	r->sink = sink;
	input_rewind(r->in);
	for (advance(r); status == 0 && bytes_start_with(r->item, ":");)
		status = read_header(r);
	return status;
}

/* Nothing marks the start of a function, so salvage ends at the first fault. */
static void read_text(struct reader *r, struct sink *sink)
{
	int status = read_headers(r, sink);

	while (status == 0 && r->item.data)
		status = read_function(r);
}

int proftext_read_flags(struct input *in, uint32_t *flags)
{
	struct reader r = { .in = in };
	struct sink trial = null_sink();
	int status = read_headers(&r, &trial);

	*flags = r.traits.flags;
	free(r.names.items);
	return status;
}

int proftext_read(const struct reading *reading)
{
	struct input *in = reading->in;
	struct reader r = { .in = in };
	struct sink trial = null_sink();

	trial.as_stored = true; /* so that only the second pass warns */
	read_text(&r, &trial);
	/* Only the spelling of its static functions tells a text's age. */
	if (r.traits.flags & FLAG_IR && r.has_old_static_names && !r.has_new_static_names)
		r.traits.source_version = indexed_version_id(V_OLDEST_WRITTEN);
	if (input_may_continue(in, input_status(in)))
		read_text(&r, reading->sink);
	free(r.counters.items);
	free(r.names.items);
	free(r.values.items);
	buffer_free(&r.bitmap);

	return input_status(in);
}
