#include "lines/parse.h"

#include <inttypes.h>

#include "lines/columns.h"
#include "lines/fields.h"
#include "lines/last_stack.h"
#include "lines/parse_fast.h"
#include "lines/parse_trees.h"

struct parser {
	struct input *in;
	struct bytes rest; /* of the line */
	struct record record;
	/* What the record points to. */
	struct arena scratch;
	ARRAY(uint64_t) counters;
	ARRAY(struct name) names;
	frame_list frames;
	struct last_stack stack;
	struct mib mib;
	/* Most lines repeat the traits of the one before. */
	struct buffer traits_text;
	struct func_traits traits;
	bool warned_of_exponent;
};

static int expected(const struct parser *p, const char *what, struct bytes found)
{
	if (found.len)
		return damage_in_line(p->in, "expected %s, found \"%s\"", what,
				      excerpt(found).text);
	if (p->rest.len == 0)
		return damage_in_line(p->in, "expected %s, found the end of the line", what);
	if (p->rest.data[0] == '\r')
		return damage_in_line(p->in, CARRIAGE_RETURN_IN_LINE);
	return damage_in_line(p->in, "control character %%%02X, which a name must escape",
			      p->rest.data[0]);
}

/* `fault` is what a parser of traits has returned. */
static int check_traits(const struct parser *p, const char *fault, const struct bytes *culprit)
{
	return fault ? damage_in_line(p->in, "%s \"%s\"", fault, excerpt(*culprit).text) : 0;
}

static bool is_absent(struct bytes field)
{
	return field.len == 0 || bytes_are(field, "-");
}

static int read_count(struct parser *p, struct bytes field, const char *what, uint64_t *count)
{
	bool had_exponent;

	if (parse_decimal(field, count))
		return 0;
	if (!parse_rounded(field, count, &had_exponent))
		return expected(p, what, field);
	if (had_exponent && !p->warned_of_exponent) {
		p->warned_of_exponent = true;
		report_warning(p->in->report,
			       "%s:%" PRIu64 ": %s has an exponent, so awk may have dropped digits",
			       p->in->name, p->in->line, excerpt(field).text);
	}
	return 0;
}

static int read_name(struct parser *p, struct bytes field, struct name *name)
{
	if (is_absent(field))
		return expected(p, "a name", field);
	if (!parse_name(field, &p->scratch, name))
		return expected(p, "two hex digits after each % of a name (%25 is a percent sign)",
				field);
	return 0;
}

static int read_bytes(struct parser *p, struct bytes field)
{
	static const char what[] = "0x and pairs of hex digits";

	if (field.len < 4 || field.len % 2 || field.data[0] != '0' || (field.data[1] | 0x20) != 'x')
		return expected(p, what, field);
	size_t len = field.len / 2 - 1;
	unsigned char *bytes = arena_allocate(&p->scratch, len);

	for (size_t i = 0; i < len; i++) {
		int high = hex_value(field.data[2 * i + 2]);
		int low = hex_value(field.data[2 * i + 3]);

		if (high < 0 || low < 0)
			return expected(p, what, field);
		bytes[i] = (unsigned char)(high * 16 + low);
	}
	p->record.bytes = bytes_of(bytes, len);
	return 0;
}

static int read_func_traits(struct parser *p, struct bytes field)
{
	if (field.len == 0)
		return expected(p, "traits", field);
	if (!bytes_equal(field, buffer_bytes(&p->traits_text))) {
		struct bytes culprit;

		p->traits_text.len = 0;
		if (check_traits(p, parse_func_traits(field, &p->traits, &culprit), &culprit) < 0)
			return -1;
		put_bytes(&p->traits_text, field);
	}
	p->record.traits = p->traits;
	return 0;
}

static int read_site(struct parser *p, struct bytes field)
{
	uint64_t site;

	if (!parse_decimal(field, &site) || site >= MOST_SITES)
		return expected(p, "a site number below 65535", field);
	p->record.site = (uint32_t)site;
	return 0;
}

static int read_counters(struct parser *p, struct bytes field)
{
	p->counters.count = 0;
	do {
		uint64_t counter;

		if (read_count(p, field, "a counter", &counter) < 0)
			return -1;
		ARRAY_PUSH(p->counters, counter);
	} while ((field = next_field(&p->rest)).len);
	p->record.counters = p->counters.items;
	p->record.counter_count = p->counters.count;
	return 0;
}

static int append_name(struct parser *p, struct bytes field)
{
	struct name name;

	if (read_name(p, field, &name) < 0)
		return -1;
	ARRAY_PUSH(p->names, name);
	p->record.names = p->names.items;
	p->record.name_count = p->names.count;
	return 0;
}

static int read_ranked_target(struct parser *p, struct bytes field)
{
	uint64_t rank = 1;

	if (append_name(p, field) < 0)
		return -1;
	if (!name_is_unknown(&p->names.items[0]))
		return 0;
	field = next_field(&p->rest);
	if (field.len && (!parse_decimal(field, &rank) || rank > UINT32_MAX))
		return expected(p, "the rank of an unknown target", field);
	p->record.rank = (uint32_t)rank;
	return 0;
}

static int read_names(struct parser *p, struct bytes field)
{
	if (bytes_are(field, "-"))
		return 0;
	for (; field.len; field = next_field(&p->rest))
		if (append_name(p, field) < 0)
			return -1;
	return 0;
}

static int take_frames(struct parser *p, const char *wanted, struct bytes culprit)
{
	p->record.frames = p->frames.items;
	p->record.frame_count = p->frames.count;
	return wanted ? expected(p, wanted, culprit) : 0;
}

static int read_heap_stack(struct parser *p, struct bytes field)
{
	struct bytes culprit;
	const char *wanted =
		parse_heap_stack(field, &p->record.name, &p->scratch, &p->frames, &culprit);

	return take_frames(p, wanted, culprit.len ? culprit : field);
}

static int read_heap_traits(struct parser *p, struct bytes field)
{
	struct record *record = &p->record;
	struct mib *mib = record->type == RECORD_ALLOC ? &p->mib : NULL;
	struct bytes culprit;

	p->mib = (struct mib){ 0 };
	record->mib = mib;
	const char *fault = parse_heap_traits(field, &record->heap, mib, &p->scratch, &culprit);

	if (check_traits(p, fault, &culprit) < 0)
		return -1;
	if (!record->heap.only &&
	    !names_equal(&record->frames[record->frame_count - 1].name, &record->name))
		return damage_in_line(p->in,
				      "the last frame must be \".\", the line's own function");
	return 0;
}

static int read_main_fields(struct parser *p, struct bytes field)
{
	EACH_MIB_FIELD (i, MIB_MAIN_FIELDS) {
		if (i != MIB_ALLOC_COUNT)
			field = next_field(&p->rest);
		if (is_absent(field))
			continue;
		if (read_count(p, field, mib_fields[i].name, &p->mib.values[i]) < 0)
			return -1;
		p->mib.fields |= MIB_BIT(i);
	}
	return 0;
}

static int read_source_lines(struct parser *p, struct bytes field)
{
	for (; field.len; field = next_field(&p->rest))
		if (take_frames(p, parse_source_line(field, &p->scratch, &p->frames), field) < 0)
			return -1;
	return 0;
}

static int read_sample_stack(struct parser *p)
{
	struct bytes culprit;
	const char *wanted =
		take_sample_stack(&p->stack, &p->rest, &p->record, &p->scratch, &culprit);

	return wanted ? expected(p, wanted, culprit) : 0;
}

static int read_sample_traits(struct parser *p, struct bytes field)
{
	struct record *record = &p->record;
	struct bytes culprit;

	if (field.len == 0)
		return expected(p, "traits", field);
	const char *fault = parse_sample_traits(field, &record->sample, &culprit);

	if (record->own_frame)
		record->sample.flags |= SAMPLE_CS;
	if (record->frames[record->own_frame].checksum)
		record->sample.flags |= SAMPLE_PROBE;
	return check_traits(p, fault, &culprit);
}

static int read_hash(struct parser *p, struct bytes field)
{
	return parse_hash(field, &p->record.hash)
		       ? 0
		       : expected(p, "a hash (0x and up to 16 hex digits)", field);
}

static int read_location(struct parser *p, struct bytes field)
{
	return parse_location(field, '/', &p->record.location)
		       ? 0
		       : expected(p, "a location (OFFSET or OFFSET/DISCRIMINATOR)", field);
}

static int read_column(struct parser *p, int position)
{
	struct record *record = &p->record;
	enum column column = record_columns[record->type][position];
	/* A sample's stack finds its own end, with the help of the one before. */
	struct bytes field = column == COLUMN_SAMPLE_STACK ? p->rest : next_field(&p->rest);

	switch (column) {
	case COLUMN_NONE:
		/* An awk program that scales $5 on every line leaves a number there. */
		if (is_absent(field) || position == COUNT_COLUMN)
			return 0;
		return expected(p, position == TAIL_COLUMN ? "the end of the line" : "-", field);
	case COLUMN_HASH:
		return read_hash(p, field);
	case COLUMN_BYTES:
		return read_bytes(p, field);
	case COLUMN_FUNC_TRAITS:
		return read_func_traits(p, field);
	case COLUMN_SITE:
		return read_site(p, field);
	case COLUMN_COUNT:
		return read_count(p, field, "a count", &record->count);
	case COLUMN_COUNTERS:
		return read_counters(p, field);
	case COLUMN_SIZE:
		return read_count(p, field, "a size", &record->size);
	case COLUMN_RANKED_TARGET:
		return read_ranked_target(p, field);
	case COLUMN_NAMES:
		return read_names(p, field);
	case COLUMN_HEAP_STACK:
		return read_heap_stack(p, field);
	case COLUMN_HEAP_TRAITS:
		return read_heap_traits(p, field);
	case COLUMN_MIB:
		return read_main_fields(p, field);
	case COLUMN_SOURCE_LINES:
		return read_source_lines(p, field);
	case COLUMN_SAMPLE_STACK:
		return read_sample_stack(p);
	case COLUMN_SAMPLE_TRAITS:
		return read_sample_traits(p, field);
	case COLUMN_LOCATION:
		return read_location(p, field);
	case COLUMN_HEAD:
		return is_absent(field) ? 0 : read_count(p, field, "a head count", &record->head);
	case COLUMN_TARGET:
		return append_name(p, field);
	}
	return 0;
}

static int pass_on_failure(struct parser *p)
{
	for (int i = KEY_COLUMN; i < TAIL_COLUMN; i++)
		next_field(&p->rest);
	struct bytes message = trim_blanks(p->rest);

	return report_fatal(p->in->report, "%s:%" PRIu64 ": an earlier tool failed: %.*s",
			    p->in->name, p->in->line, (int)min_u64(message.len, MESSAGE_SIZE),
			    (const char *)message.data);
}

/* Returns 1 with p->record set, 0 for a line that holds none, or -1. */
static int parse_line(struct parser *p, struct bytes line)
{
	p->rest = line;
	struct bytes subject = next_field(&p->rest);

	if (subject.len == 0)
		return p->rest.len ? expected(p, "a name", subject) : 0;
	if (subject.data[0] == '#') /* a whole file of CR lines would pass for one comment */
		return memchr(line.data, '\r', line.len)
			       ? damage_in_line(p->in, CARRIAGE_RETURN_IN_LINE)
			       : 0;
	struct bytes word = next_field(&p->rest);

	p->record = (struct record){ .type = record_type_of(word) };
	if (p->record.type == RECORD_TYPES)
		return bytes_are(word, ERROR_LINE_TYPE)
			       ? pass_on_failure(p)
			       : expected(p, "a record type of prof-lines(5)", word);
	arena_reset(&p->scratch);
	p->names.count = p->frames.count = 0;
	if (record_kinds[p->record.type].subject == SUBJECT_NONE) {
		if (!bytes_are(subject, "-"))
			return expected(p, "- in place of a name", subject);
	} else if (read_name(p, subject, &p->record.name) < 0) {
		return -1;
	} else if (record_kinds[p->record.type].family == FAMILY_ACCESSES &&
		   !name_has_text(&p->record.name)) {
		return expected(p, "a symbol's name, not a hash", subject);
	}
	for (int position = 0; position < COLUMNS; position++)
		if (read_column(p, position) < 0)
			return -1;
	struct bytes extra = next_field(&p->rest);

	return extra.len || p->rest.len ? expected(p, "the end of the line", extra) : 1;
}

int lines_read(struct input *in, struct sink *sink, struct sink *ids)
{
	struct parser p = { .in = in };
	struct fast_parser *fast = allocate_zeroed(1, sizeof *fast);
	struct tree_parser trees = { 0 };
	struct bytes line;

	for (int status; (status = input_line(in, &line)) != 0;) {
		if (status > 0)
			status = parse_line(&p, line);
		if (status > 0 && ids && p.record.type == RECORD_BUILDID)
			sink_put(ids, &p.record, in->report);
		if (status > 0 && (status = sink_put(sink, &p.record, in->report)) == 0) {
			enum family family = record_kinds[p.record.type].family;

			if (family == FAMILY_COUNTERS)
				status = parse_fast(fast, in, sink);
			else if (family == FAMILY_SAMPLES && sink->put_samples &&
				 sink->resolves_hashes)
				status = parse_trees(&trees, in, sink);
		}
		if (!input_may_continue(in, status))
			break;
	}
	free(fast);
	tree_parser_free(&trees);
	arena_free(&p.scratch);
	free(p.counters.items);
	free(p.names.items);
	free(p.frames.items);
	last_stack_free(&p.stack);
	buffer_free(&p.traits_text);
	return input_status(in);
}

int lines_build_ids(struct input *in, struct sink *ids)
{
	struct parser p = { .in = in };

	for (struct bytes rest = input_bytes(in), line; bytes_split(&rest, '\n', &line);) {
		struct bytes fields = line = bare_line(line);

		next_field(&fields);
		struct bytes word = next_field(&fields);

		if ((bytes_are(word, record_kinds[RECORD_BUILDID].word) ||
		     bytes_are(word, ERROR_LINE_TYPE)) &&
		    parse_line(&p, line) > 0)
			sink_put(ids, &p.record, in->report);
	}
	arena_free(&p.scratch);
	return in->report->failure == FAILURE_FATAL ? -1 : 0;
}

bool line_has_type(struct bytes line)
{
	next_field(&line);
	struct bytes word = next_field(&line);

	return record_type_of(word) != RECORD_TYPES || bytes_are(word, ERROR_LINE_TYPE);
}
