#include "ops/pprof.h"

#include "base/deflate.h"
#include "ops/stack_values.h"

/* The numbers of fields, by message. Ids count from 1, and strings from 0, which is empty. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_DEFAULT_SAMPLE_TYPE = 14,
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_STRING };
enum { MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START_LINE };

enum { ONLY_MAPPING = 1 };

static const struct sample_type {
	int value;
	const char *name, *unit;
} sample_types[] = {
	{ BY_BYTES, "bytes", "bytes" },
	{ BY_ALLOCS, "allocs", "count" },
	{ VALUE_ACCESSES, "accesses", "count" },
	{ VALUE_LIFETIME, "lifetime", "milliseconds" },
	{ BY_TOTAL, "total", "count" },
	{ BY_LINES, "lines", "count" },
	{ BY_HEAD, "head", "count" },
	{ BY_SUM, "sum", "count" },
	{ BY_MAX, "max", "count" },
	{ BY_ENTRY, "entry", "count" },
};

struct encoder {
	struct stack_values values;
	struct source_lines lines;
	const struct demangler *demangler;
	const struct sample_type *types[COUNT_OF(sample_types)];
	size_t type_count;
	struct name_table strings;
	struct keyset locations, functions; /* those in use, numbered as in the file */
	struct buffer profile;
	struct buffer message, part; /* a field of the profile, and a field of that */
	struct buffer text;
};

static void put_number_field(struct buffer *out, unsigned field, uint64_t number)
{
	if (number == 0)
		return;
	put_uleb(out, field << 3);
	put_uleb(out, number);
}

static void put_bytes_field(struct buffer *out, unsigned field, struct bytes bytes)
{
	put_uleb(out, field << 3 | 2);
	put_uleb(out, bytes.len);
	put_bytes(out, bytes);
}

static void move_to_field(struct buffer *out, unsigned field, struct buffer *content)
{
	put_bytes_field(out, field, buffer_bytes(content));
	content->len = 0;
}

/* Strings must be UTF-8, and pprof prints them as they are: %XX stands for any other byte. */
static name_id string_of(struct encoder *e, struct bytes text)
{
	e->text.len = 0;
	while (text.len) {
		size_t len = text.data[0] < 0x80 ? 1 : utf8_length(text);

		if (len)
			put_shown(&e->text, bytes_of(text.data, len));
		else
			put_format(&e->text, "%%%02X", text.data[0]);
		text = bytes_after(text, len ? len : 1);
	}
	struct name string = name_of(buffer_bytes(&e->text));

	return name_table_add(&e->strings, &string);
}

static name_id word_of(struct encoder *e, const char *word)
{
	return string_of(e, bytes_of_string(word));
}

static bool fits_in_63_bits(const struct stack_values *values, int value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < values->rows.count; i++)
		sum = saturating_add(sum, values->rows.items[i].values[value]);
	return sum <= INT64_MAX;
}

static int put_types(struct encoder *e, unsigned present, int chosen, struct report *report)
{
	if (!fits_in_63_bits(&e->values, chosen))
		return report_fatal(report,
				    "the counts add up to 2^63 or more, which pprof cannot hold; "
				    "reduce them with prof-scale");
	for (const struct sample_type *type = sample_types;
	     type < sample_types + COUNT_OF(sample_types); type++) {
		if (type->value == chosen)
			put_number_field(&e->profile, PROFILE_DEFAULT_SAMPLE_TYPE,
					 word_of(e, type->name));
		else if (!(present & 1U << type->value))
			continue;
		if (!fits_in_63_bits(&e->values, type->value)) {
			report_warning(
				report,
				"left out the sample type \"%s\": it adds up to 2^63 or more, which pprof cannot hold",
				type->name);
			continue;
		}
		e->types[e->type_count++] = type;
		put_number_field(&e->message, TYPE_NAME, word_of(e, type->name));
		put_number_field(&e->message, TYPE_UNIT, word_of(e, type->unit));
		move_to_field(&e->profile, PROFILE_SAMPLE_TYPE, &e->message);
	}
	return 0;
}

static void put_sample(struct encoder *e, const struct valued_stack *row)
{
	const struct keyset *stacks = &e->values.stacks;
	bool counts = false;

	for (size_t i = 0; i < e->type_count; i++)
		counts |= row->values[e->types[i]->value] != 0;
	if (!counts)
		return;
	for (uint32_t s = row->stack; s != NO_KEY; s = list_before(stacks, s))
		put_uleb(&e->part, keyset_add(&e->locations, list_last(stacks, s)) + 1);
	move_to_field(&e->message, SAMPLE_LOCATIONS, &e->part);
	for (size_t i = 0; i < e->type_count; i++)
		put_uleb(&e->part, row->values[e->types[i]->value]);
	move_to_field(&e->message, SAMPLE_VALUES, &e->part);
	if (row->part == PART_HEAP) {
		struct score alone = { .classes = 1U << row->class };

		put_number_field(&e->part, LABEL_KEY, word_of(e, "class"));
		put_number_field(&e->part, LABEL_STRING, word_of(e, score_class(&alone)));
		move_to_field(&e->message, SAMPLE_LABEL, &e->part);
	}
	move_to_field(&e->profile, PROFILE_SAMPLE, &e->message);
}

/* It claims to have every kind of debug info, so that pprof looks for no program. */
static void put_mapping(struct encoder *e)
{
	put_number_field(&e->message, MAPPING_ID, ONLY_MAPPING);
	for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINE_FRAMES; flag++)
		put_number_field(&e->message, flag, true);
	move_to_field(&e->profile, PROFILE_MAPPING, &e->message);
}

static void put_inline_chain(struct encoder *e, size_t number)
{
	const struct keyset *locations = &e->values.locations;

	put_number_field(&e->message, LOCATION_ID, number + 1);
	put_number_field(&e->message, LOCATION_MAPPING, ONLY_MAPPING);
	for (uint32_t l = (uint32_t)e->locations.keys.items[number]; l != NO_KEY;
	     l = list_before(locations, l)) {
		uint64_t place = e->values.places.keys.items[list_last(locations, l)];

		put_number_field(&e->part, LINE_FUNCTION,
				 keyset_add(&e->functions, place >> 32) + 1);
		put_number_field(&e->part, LINE_NUMBER, (uint32_t)place);
		move_to_field(&e->message, LOCATION_LINE, &e->part);
	}
	move_to_field(&e->profile, PROFILE_LOCATION, &e->message);
}

/*
 * pprof demangles a function whose two names are equal, but not behind the "file;" of a static one,
 * which therefore becomes its file if none is known. A plain name keeps it, since pprof adds up equal names.
 */
static void put_function(struct encoder *e, size_t number)
{
	const struct name *name =
		name_at(&e->values.functions, (name_id)e->functions.keys.items[number]);
	struct bytes symbol = name->text;
	struct bytes file = { 0 };

	if (symbol.len) {
		struct bytes bare = without_file(symbol);

		if (bare.len < symbol.len)
			file = bytes_of(symbol.data, symbol.len - bare.len - 1);
		if (bytes_start_with(bare, "_Z") || bytes_start_with(bare, "_R"))
			symbol = bare;
	} else {
		put_name(&e->part, name);
		symbol = buffer_bytes(&e->part);
	}
	name_id system_name = string_of(e, symbol);
	struct name shown = demangled(e->demangler, name);
	struct source_line start;

	if (!source_lines_start(&e->lines, name, &start))
		start = (struct source_line){ file, 0 };
	e->part.len = 0;
	put_number_field(&e->message, FUNCTION_ID, number + 1);
	put_number_field(&e->message, FUNCTION_NAME,
			 bytes_equal(shown.text, name->text) ? system_name
							     : string_of(e, shown.text));
	put_number_field(&e->message, FUNCTION_SYSTEM_NAME, system_name);
	put_number_field(&e->message, FUNCTION_FILE, string_of(e, start.file));
	put_number_field(&e->message, FUNCTION_START_LINE, start.line);
	move_to_field(&e->profile, PROFILE_FUNCTION, &e->message);
}

static void put_tables(struct encoder *e)
{
	for (size_t i = 0; i < e->values.rows.count; i++)
		put_sample(e, &e->values.rows.items[i]);
	put_mapping(e);
	for (size_t i = 0; i < e->locations.keys.count; i++)
		put_inline_chain(e, i);
	for (size_t i = 0; i < e->functions.keys.count; i++)
		put_function(e, i);
	for (name_id i = 0; i < name_table_size(&e->strings); i++)
		put_bytes_field(&e->profile, PROFILE_STRING, name_at(&e->strings, i)->text);
}

static int encode(struct encoder *e, const struct profile *profile,
		  const struct pprof_options *options, struct report *report)
{
	unsigned misleading = counts_entries_first(profile) ? 0 : 1U << BY_ENTRY;
	enum measure chosen = options->measure == BY_SELF ? BY_TOTAL : options->measure;

	if (source_lines_read(&e->lines, options->programs, report) < 0)
		return -1;
	e->values = value_stacks(profile, &e->lines, options->threads);
	demangler_ask_all(options->demangler, &e->values.functions);
	word_of(e, "");
	if (demangler_run(options->demangler, report) < 0 ||
	    put_types(e, e->values.present & ~misleading, (int)chosen, report) < 0)
		return -1;
	put_tables(e);
	source_lines_note(&e->lines, report);
	return 0;
}

int put_pprof(struct buffer *out, const struct profile *profile,
	      const struct pprof_options *options, struct report *report)
{
	struct encoder e = { .demangler = options->demangler };
	int status = encode(&e, profile, options, report);

	if (status == 0)
		deflate_gzip(buffer_bytes(&e.profile), out);
	source_lines_free(&e.lines);
	stack_values_free(&e.values);
	name_table_free(&e.strings);
	keyset_free(&e.locations);
	keyset_free(&e.functions);
	buffer_free(&e.profile);
	buffer_free(&e.message);
	buffer_free(&e.part);
	buffer_free(&e.text);
	return status;
}
