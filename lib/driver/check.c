#include "driver/check.h"

#include <stdio.h>

#include "format/describe.h"
#include "format/heap/raw_dumps.h"
#include "format/instr/raw.h"

static bool has(const struct findings *found, enum family family)
{
	return found->families >> family & 1;
}

static int note_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct findings *found = (struct findings *)sink;
	enum family family = record_kinds[record->type].family;

	(void)report;
	found->types |= 1U << record->type;
	if (family != FAMILY_RUNS)
		found->families |= 1U << (family == FAMILY_ACCESSES ? FAMILY_HEAP : family);
	if (record->type == RECORD_FUNC) {
		found->counters.flags |= record->traits.flags;
		found->has_vtable_sites |= record->traits.sites[VALUE_VTABLE] != 0;
		found->functions++;
	} else if (family == FAMILY_HEAP) {
		merge_heap_traits(&found->heap, &record->heap);
		keyset_add(&found->heap_functions, name_hash(&record->name));
	} else if (record->type == RECORD_SAMPLE) {
		bool is_inlined = record_is_inlined(record);

		merge_sample_traits(&found->samples, &record->sample);
		found->functions += !is_inlined;
		found->has_inlined_metadata |=
			is_inlined && (record->sample.attributes ||
				       record->frames[record->frame_count - 1].checksum);
	}
	return 0;
}

static void note_warning(void *findings, const char *kind, const char *text)
{
	((struct findings *)findings)->lacks_values |= kind == absent_values_kind;
	if (kind == flaw_kind)
		snprintf(((struct findings *)findings)->flaw, MESSAGE_SIZE, "%s", text);
}

static void put_families(struct buffer *line, unsigned families)
{
	static const char *const words[] = { [FAMILY_COUNTERS] = "counters",
					     [FAMILY_HEAP] = "heap",
					     [FAMILY_SAMPLES] = "samples" };
	const char *separator = "\t";

	for (unsigned family = 0; family < COUNT_OF(words); family++) {
		if (families >> family & 1) {
			put_format(line, "%s%s", separator, words[family]);
			separator = "+";
		}
	}
	put_string(line, families ? "" : "\t-");
}

static void put_flags(struct buffer *line, struct findings *found)
{
	put_byte(line, '\t');
	found->samples.attributes = 0;
	if (has(found, FAMILY_COUNTERS))
		put_func_traits_but_sites(line, &found->counters);
	else if (found->samples.layout)
		put_sample_traits(line, &found->samples);
	else
		put_byte(line, '-');
}

static void put_description(struct buffer *line, enum format format, struct bytes file,
			    struct findings *found, bool is_usable)
{
	struct description d = describe(format, file, found);

	put_families(line,
		     found->families || format <= FORMAT_LINES ? found->families : 1U << d.family);
	put_format(line, "\t%s", d.version.len ? buffer_string(&d.version) : "-");
	put_flags(line, found);
	if (format == FORMAT_HEAP_RAW && !found->families)
		put_string(line, "\t-");
	else
		put_format(line, "\t%zu",
			   found->functions ? found->functions : found->heap_functions.keys.count);
	if (!is_usable || d.first > d.last)
		put_string(line, "\t-");
	else
		put_format(line, "\t%u-%u", d.first, d.last);
	buffer_free(&d.version);
}

/* Messages start with the file's name, which the line has already. */
static void put_cause(struct buffer *line, const char *message, const char *name)
{
	if (bytes_start_with(bytes_of_string(message), name) && message[strlen(name)] == ':')
		message += strlen(name) + 1;
	put_string(line, is_digit((unsigned char)*message) ? "\tline " : "\t");
	for (message += *message == ' '; *message; message++)
		put_byte(line, (unsigned char)*message < ' ' ? '?' : *message);
}

/* Without its program, a raw heap profile can only be checked for its structure. */
static void read_all(const struct inputs *inputs, struct input *in, enum format format,
		     struct sink *sink)
{
	struct raw_dumps dumps;

	if (format != FORMAT_HEAP_RAW || programs_are_offered(inputs->programs)) {
		read_opened(inputs, in, format, sink);
	} else if (input_read_all(in) == 0) {
		raw_dumps_load(&dumps, in);
		raw_dumps_free(&dumps);
	}
}

enum verdict check_input(const struct inputs *inputs, const char *path, struct buffer *line)
{
	static const char *const words[] = { "sound", "empty", "flawed", "damaged", "unreadable" };
	struct findings found = { .sink = { .put = note_record, .resolves_hashes = true },
				  .heap.version = NO_MEMPROF };
	struct report report = { .warn = note_warning, .context = &found };
	struct name name = name_of(bytes_of_string(path));
	enum format format = FORMAT_EMPTY;
	struct input in = { 0 };

	if (input_open(&in, path, &report) == 0) {
		in.salvage = true;
		if (detect_format(&in, &format) == 0)
			read_all(inputs, &in, format, &found.sink);
	}
	enum verdict verdict = report.failure == FAILURE_FATAL ? VERDICT_UNREADABLE
			       : report.failure                ? VERDICT_DAMAGED
			       : format == FORMAT_EMPTY        ? VERDICT_EMPTY
			       : found.flaw[0]                 ? VERDICT_FLAWED
							       : VERDICT_SOUND;

	if (strcmp(path, "-") == 0)
		put_byte(line, '-');
	else
		put_name(line, &name);
	put_description(line, format, input_bytes(&in), &found, verdict != VERDICT_DAMAGED);
	put_format(line, "\t%s", words[verdict]);
	if (verdict >= VERDICT_FLAWED)
		put_cause(line, report.failure ? report.message : found.flaw, in.name);
	put_byte(line, '\n');
	input_close(&in);
	input_free(&in);
	keyset_free(&found.heap_functions);
	return verdict;
}
