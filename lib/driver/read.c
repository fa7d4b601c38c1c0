#include "driver/read.h"

#include "base/system.h"
#include "base/threads.h"
#include "driver/input_log.h"
#include "driver/together.h"
#include "format/format.h"
#include "format/heap/raw.h"
#include "format/heap/yaml_read.h"
#include "format/instr/indexed.h"
#include "format/instr/proftext.h"
#include "format/instr/raw.h"
#include "format/sample/read.h"
#include "lines/parse.h"
#include "model/namer.h"
#include "model/weigher.h"

/* One run over the inputs, shared by its threads. It has a sink or a profile. */
struct reading {
	const struct inputs *inputs;
	struct ledger ledger;
	struct sink *sink;
	struct profile *profile;
	struct raw_cache named_layouts, bound_layouts;
};

/* Lines are used as they come, so one that is to be skipped whole must be tried first. */
static int read_lines(struct input *in, enum damage_policy policy, struct sink *sink)
{
	if (policy == DAMAGED_SKIP) {
		struct report *report = in->report;
		struct report quiet = { 0 };
		struct sink trial = null_sink();

		if (input_read_all(in) < 0)
			return -1;
		in->report = &quiet;
		lines_read(in, &trial);
		in->report = report;
		report_failure(report, quiet.failure, "%s", quiet.message);
		if (quiet.failure)
			return -1;
		input_rewind(in);
	}
	return lines_read(in, sink);
}

static int read_samples(const struct reading *reading, struct input *in,
			int (*read)(struct input *, struct profile_adder *), struct sink *sink,
			struct profile_adder *adder)
{
	struct profile alone;
	struct profile_adder own = profile_adder(&alone, in, 0);

	if (adder)
		return read(in, adder);
	profile_init(&alone);
	int status = read(in, &own);

	adder_unlock(&own);
	in->line = 0;
	if (input_may_continue(in, status) && profile_finish(&alone, in->report) == 0)
		profile_walk(&alone, reading->inputs->options.threads, sink, in->report);
	profile_free(&alone);
	return input_status(in);
}

/* `adder` is given if a reader may add straight to its profile, and leave a part there on failure. */
static int read_records(struct reading *reading, struct input *in, const struct format *format,
			struct sink *sink, struct profile_adder *adder)
{
	if (format == &lines_format)
		return read_lines(in, reading->inputs->options.damaged, sink);
	if (format == &raw_format)
		return raw_read(in, &reading->named_layouts, sink);
	if (format == &indexed_format)
		return indexed_read(in, sink, adder);
	if (format == &proftext_format)
		return proftext_read(in, sink);
	if (format == &heap_raw_format)
		return heap_raw_read(in, reading->inputs->programs, sink);
	if (format == &heap_yaml_format)
		return heap_yaml_read(in, sink);
	if (is_sample_binary(format))
		return read_samples(reading, in, sample_binary_read, sink, adder);
	if (format == &sample_text_format)
		return read_samples(reading, in, sample_text_read, sink, adder);
	if (format == &sample_gcov_format)
		return read_samples(reading, in, sample_gcov_read, sink, adder);
	return 0;
}

/* A mapped file that shrinks ends the run, so it is for runs that any damage would end. */
static int load(struct input *in, const struct format *format, enum damage_policy policy)
{
	/* Smaller files fit in the cache, and are faster to read. */
	enum { SMALLEST_MAPPING = 8 << 20 };

	if (format == &lines_format)
		return 0;
	return (format == &raw_format || format == &indexed_format || is_sample_binary(format)) &&
			       policy == DAMAGED_FAIL
		       ? input_map_all(in, SMALLEST_MAPPING)
		       : input_read_all(in);
}

static void read_content(struct reading *reading, struct input *in, const struct format *format,
			 size_t input)
{
	uint64_t weight = reading->inputs->sources.list.items[input].weight;
	struct profile_adder adder = profile_adder(reading->profile, in, input);
	struct weigher weighed = weigher(weight, reading->profile ? &adder.sink : reading->sink);
	struct namer named =
		namer(&reading->inputs->program_names, weight == 1 ? weighed.next : &weighed.sink);
	struct sink *sink = name_table_size(named.names) ? &named.sink : named.next;
	bool is_direct = sink == &adder.sink && reading->inputs->options.damaged == DAMAGED_FAIL;

	if (load(in, format, reading->inputs->options.damaged) < 0)
		return;
	if (format != &raw_format || !reading->profile ||
	    !raw_add(in, &reading->bound_layouts, &adder, weight))
		read_records(reading, in, format, sink, is_direct ? &adder : NULL);
	adder_unlock(&adder);
	arena_free(&weighed.scratch);
	arena_free(&named.scratch);
}

static void read_inputs(struct reading *reading, struct input *in, size_t *input)
{
	struct report report;

	while (ledger_start(&reading->ledger, input, &report)) {
		const struct format *format = &lines_format;

		if (input_open(in, reading->inputs->sources.list.items[*input].path, &report) ==
		    0) {
			in->salvage = reading->inputs->options.damaged == DAMAGED_SALVAGE;
			if (detect_format(in, &format) == 0)
				read_content(reading, in, format, *input);
			input_close(in);
		}
		ledger_record(&reading->ledger, *input, &report, format == &empty_format);
	}
	input_free(in);
}

static void start_reading(struct reading *reading, const struct inputs *inputs,
			  struct report *report)
{
	*reading = (struct reading){ .inputs = inputs };
	ledger_init(&reading->ledger, inputs, report);
	raw_cache_init(&reading->named_layouts, inputs->programs, false);
	raw_cache_init(&reading->bound_layouts, inputs->programs, true);
}

static int end_reading(struct reading *reading)
{
	raw_cache_free(&reading->named_layouts);
	raw_cache_free(&reading->bound_layouts);
	return ledger_close(&reading->ledger);
}

/* Passes records on, having noted where each was read. */
struct tracker {
	struct sink sink;
	struct sink *next;
	struct input_pos *place;
	struct input in;
	size_t input;
};

static int track_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct tracker *tracker = (struct tracker *)sink;

	*tracker->place = (struct input_pos){ tracker->input, tracker->in.name, tracker->in.line };
	return sink_put(tracker->next, record, report);
}

int stream_inputs(const struct inputs *inputs, struct sink *sink, struct input_pos *place,
		  struct report *report)
{
	struct tracker tracker = { .sink = { .put = track_record }, .next = sink, .place = place };
	struct reading reading;

	start_reading(&reading, inputs, report);
	reading.sink = place ? &tracker.sink : sink;
	read_inputs(&reading, &tracker.in, &tracker.input);
	return end_reading(&reading);
}

static void merge_on_thread(void *reading)
{
	struct input in = { 0 };
	size_t input;

	read_inputs(reading, &in, &input);
}

int merge_inputs(const struct inputs *inputs, struct profile *profile, struct report *report)
{
	struct reading reading;

	start_reading(&reading, inputs, report);
	reading.profile = profile;
	ledger_pass(&reading.ledger, add_leading_indexed(inputs, profile));
	run_on_threads((size_t)min_u64(min_u64(inputs->options.threads, system_spare_files()),
				       inputs->sources.list.count),
		       merge_on_thread, &reading);
	profile->sums_heap = inputs->options.sums_heap;
	return end_reading(&reading) < 0 ? -1 : profile_finish(profile, report);
}

void read_opened(const struct inputs *inputs, struct input *in, const struct format *format,
		 struct sink *sink)
{
	struct reading reading = { .inputs = inputs };

	raw_cache_init(&reading.named_layouts, inputs->programs, false);
	if (load(in, format, inputs->options.damaged) == 0)
		read_records(&reading, in, format, sink, NULL);
	raw_cache_free(&reading.named_layouts);
}

int inputs_add_program(struct inputs *inputs, const char *path, struct report *report)
{
	struct programs *programs = inputs->programs;
	text_list texts = { 0 };

	if (programs_add(programs, path, report) < 0)
		return -1;
	int status =
		program_strings(programs->list.items[programs->list.count - 1], &texts, report);

	for (size_t i = 0; i < texts.count; i++)
		add_linkage_names(&inputs->program_names, texts.items[i]);
	free(texts.items);
	return status;
}

int inputs_add_debug_directory(struct inputs *inputs, const char *path, struct report *report)
{
	return programs_add_directory(inputs->programs, path, report);
}

void inputs_free(struct inputs *inputs)
{
	sources_free(&inputs->sources);
	programs_free(inputs->programs);
	name_table_free(&inputs->program_names);
}
