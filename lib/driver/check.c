#include "driver/check.h"

#include <stdio.h>

#include "base/keyset.h"
#include "format/format.h"
#include "model/wrapped.h"

/* A sink that notes what the records of a file show. */
struct checker {
	struct sink sink;
	struct file_content file;
	uint32_t families; /* a bit for each that has a word */
	size_t functions;
	struct keyset heap_functions;
	const char *file_name;
	char flaw[MESSAGE_SIZE];
};

static int note_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct checker *checker = (struct checker *)sink;
	enum family family = record_kinds[record->type].family;
	uint64_t wrapped = family == FAMILY_RUNS ? 0 : first_wrapped_in(record);

	if (wrapped && !checker->flaw[0])
		warn_of_wrapped(report, checker->file_name, &record->name, wrapped);
	checker->file.types |= 1U << record->type;
	if (family_word(family))
		checker->families |= 1U << family;
	if (record->type == RECORD_FUNC) {
		checker->file.counters.flags |= record->traits.flags;
		checker->file.has_vtable_sites |= record->traits.sites[VALUE_VTABLE] != 0;
		checker->functions++;
	} else if (family == FAMILY_HEAP) {
		merge_heap_traits(&checker->file.heap, &record->heap);
		keyset_add(&checker->heap_functions, name_hash(&record->name));
	} else if (record->type == RECORD_SAMPLE) {
		bool is_inlined = record_is_inlined(record);

		merge_sample_traits(&checker->file.samples, &record->sample);
		checker->functions += !is_inlined;
		checker->file.has_inlined_metadata |=
			is_inlined && (record->sample.attributes ||
				       record->frames[record->frame_count - 1].checksum);
	}
	return 0;
}

static void note_warning(void *context, const struct warning *warning)
{
	struct checker *checker = context;

	checker->file.lacks_values |= warning->kind == WARNING_ABSENT_VALUES;
	if (warning->kind == WARNING_FLAW)
		snprintf(checker->flaw, MESSAGE_SIZE, "%s", warning->text);
}

static void note_other_build(struct checker *checker, const struct build_match *match)
{
	struct buffer text = { 0 };

	put_other_build(&text, checker->file_name, match);
	snprintf(checker->flaw, MESSAGE_SIZE, "%s", buffer_string(&text));
	buffer_free(&text);
}

static void put_flags(struct buffer *line, struct checker *checker)
{
	put_byte(line, '\t');
	checker->file.samples.attributes = 0;
	if (checker->families & 1U << FAMILY_COUNTERS)
		put_func_traits_but_sites(line, &checker->file.counters);
	else if (checker->file.samples.layout)
		put_sample_traits(line, &checker->file.samples);
	else
		put_byte(line, '-');
}

/* In alphabetical order, and each word once. */
static void put_families(struct buffer *line, uint32_t families)
{
	put_string(line, families ? "\t" : "\t-");
	for (const char *last = "", *next;; last = next) {
		next = NULL;
		for (unsigned family = 0; families >> family; family++) {
			const char *word = families >> family & 1 ? family_word(family) : "";

			if (strcmp(word, last) > 0 && (!next || strcmp(word, next) < 0))
				next = word;
		}
		if (!next)
			return;
		put_format(line, "%s%s", *last ? "+" : "", next);
	}
}

static void put_description(struct buffer *line, const struct format *format,
			    struct checker *checker, bool is_usable)
{
	struct buffer version = { 0 };
	struct release_range readers = format->describe(&checker->file, &version);

	put_families(line, checker->families || format->holds_any_family ? checker->families
									 : 1U << format->family);
	put_format(line, "\t%s", version.len ? buffer_string(&version) : "-");
	put_flags(line, checker);
	if (format == &heap_raw_format && !checker->families)
		put_string(line, "\t-");
	else
		put_format(line, "\t%zu",
			   checker->functions ? checker->functions
					      : checker->heap_functions.keys.count);
	if (!is_usable || readers.first > readers.last)
		put_string(line, "\t-");
	else
		put_format(line, "\t%u-%u", readers.first, readers.last);
	buffer_free(&version);
}

/* Messages start with the file's name, which the line has already. */
static void put_cause(struct buffer *line, const char *message, const char *name)
{
	if (bytes_start_with(bytes_of_string(message), name) && message[strlen(name)] == ':')
		message += strlen(name) + 1;
	put_string(line, is_digit((unsigned char)*message) ? "\tline " : "\t");
	put_masked(line, bytes_of_string(message + (*message == ' ')));
}

const char *const verdict_words[VERDICTS] = {
	[VERDICT_SOUND] = "sound",           [VERDICT_EMPTY] = "empty",
	[VERDICT_FLAWED] = "flawed",         [VERDICT_DAMAGED] = "damaged",
	[VERDICT_UNREADABLE] = "unreadable", [VERDICT_FOREIGN] = "foreign",
};

void check_run_init(struct check_run *run, const struct inputs *inputs)
{
	*run = (struct check_run){ .inputs = inputs };
	raw_cache_init(&run->layouts);
	pthread_mutex_init(&run->lock, NULL);
}

void check_run_free(struct check_run *run)
{
	for (size_t i = 0; i < run->spare_buffers.count; i++)
		buffer_free(&run->spare_buffers.items[i]);
	free(run->spare_buffers.items);
	raw_cache_free(&run->layouts);
	pthread_mutex_destroy(&run->lock);
}

static struct buffer borrow_buffer(struct check_run *run)
{
	struct buffer buffer = { 0 };

	pthread_mutex_lock(&run->lock);
	if (run->spare_buffers.count)
		buffer = run->spare_buffers.items[--run->spare_buffers.count];
	pthread_mutex_unlock(&run->lock);
	return buffer;
}

static void return_buffer(struct check_run *run, struct buffer buffer)
{
	pthread_mutex_lock(&run->lock);
	ARRAY_PUSH(run->spare_buffers, buffer);
	pthread_mutex_unlock(&run->lock);
}

enum verdict check_input(struct check_run *run, size_t number, struct buffer *line)
{
	const struct inputs *inputs = run->inputs;
	const char *path = inputs->sources.list.items[number].path;
	struct build_match match;
	struct checker checker = { .sink = { .put = note_record, .resolves_hashes = true },
				   .file.heap.version = NO_MEMPROF };
	struct report report = { .warn = note_warning, .context = &checker };
	struct name name = name_of(bytes_of_string(path));
	struct raw_scan scan = { 0 };
	struct reading reading = { .sink = &checker.sink,
				   .programs = inputs->programs,
				   .slot_cache = &run->layouts,
				   .scan = &scan };
	struct profile_file file = { .in.buffer = borrow_buffer(run),
				     .builds = start_build_match(&match, inputs) };

	if (profile_file_open(&file, path, DAMAGED_SALVAGE, &report) == 0) {
		if (file.format == &heap_raw_format && !programs_are_offered(inputs->programs))
			reading.programs = NULL;
		checker.file_name = file.in.name;
		profile_file_read(&file, reading, 1);
	}
	const struct format *format = file.format ? file.format : &empty_format;
	enum verdict verdict = is_unwanted_build(&match)         ? VERDICT_FOREIGN
			       : report.failure == FAILURE_FATAL ? VERDICT_UNREADABLE
			       : report.failure                  ? VERDICT_DAMAGED
			       : format == &empty_format         ? VERDICT_EMPTY
			       : checker.flaw[0]                 ? VERDICT_FLAWED
								 : VERDICT_SOUND;

	if (is_standard_input(path))
		put_byte(line, '-');
	else
		put_shown_name(line, &name);
	checker.functions += scan.plain_functions;
	checker.file.records_own_counts = scan.records_own_counts;
	checker.file.bytes = input_bytes(&file.in);
	if (verdict == VERDICT_FOREIGN) {
		put_string(line, "\t-\t-\t-\t-\t-");
		note_other_build(&checker, &match);
	} else {
		put_description(line, format, &checker, verdict != VERDICT_DAMAGED);
	}
	if (!report.failure)
		build_tally_add(&run->builds, number, &match);
	put_format(line, "\t%s", verdict_words[verdict]);
	if (verdict_is_bad(verdict))
		put_cause(line, report.failure ? report.message : checker.flaw, file.in.name);
	put_byte(line, '\n');
	profile_file_close(&file);
	return_buffer(run, file.in.buffer);
	keyset_free(&checker.heap_functions);
	return verdict;
}
