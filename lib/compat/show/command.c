#include "compat/show/command.h"

#include <ctype.h>

#include "compat/show/counters.h"
#include "compat/show/debug_info.h"
#include "compat/show/heap.h"
#include "compat/show/samples.h"
#include "profile/adder.h"

static const struct llvm_choice format_words[] = {
	{ "text", SHOW_TEXT }, { "json", SHOW_JSON }, { "yaml", SHOW_YAML }, { 0 }
};

static struct listing listing;
static struct {
	int kind;
	bool json;
	const char *program, *debug_info;
	uint64_t most_warnings;
	word_list cutoffs;
} given;

static const struct llvm_option options[] = {
	{ "instr", NULL, "the file has counters (the default)", .choice = &given.kind,
	  .chosen = KIND_INSTR },
	{ "sample", NULL, "the file has samples", .choice = &given.kind, .chosen = KIND_SAMPLE },
	{ "memory", NULL, "list the file's heap profile", .choice = &given.kind,
	  .chosen = KIND_MEMORY },
	{ "all-functions", NULL, "give details of every function", .flag = &listing.all_functions },
	{ "function", "TEXT",
	  "give details of functions with TEXT in their names; for samples, the whole name",
	  .text = &listing.function },
	{ "value-cutoff", "N", "leave out functions whose counters are all below N",
	  .number = &listing.value_cutoff },
	{ "showcs", NULL, "take the context-sensitive functions instead of the others",
	  .flag = &listing.context_sensitive },
	{ "counts", NULL, "add the counters to the details", .flag = &listing.counts },
	{ "ic-targets", NULL, "add the targets of indirect calls",
	  .flag = &listing.values[VALUE_ICALL] },
	{ "memop-sizes", NULL, "add the sizes of memory operations",
	  .flag = &listing.values[VALUE_MEMOP] },
	{ "show-vtables", NULL, "add the vtables that calls went through",
	  .flag = &listing.values[VALUE_VTABLE] },
	{ "text", NULL, "give the details in LLVM's text format, and no totals",
	  .flag = &listing.text },
	{ "covered", NULL, "only name the functions that ran", .flag = &listing.covered },
	{ "list-below-cutoff", NULL, "list what --value-cutoff leaves out, instead of the rest",
	  .flag = &listing.below_cutoff },
	{ "topn", "N", "list the N functions with the largest counts", .number = &listing.top },
	{ "hot-func-list", NULL, "list the hot functions", .flag = &listing.hot_functions },
	{ "detailed-summary", NULL, "say how many counts make up each share of the total",
	  .flag = &listing.detailed_summary },
	{ "detailed-summary-cutoffs", "N,...", "those shares, in millionths",
	  .list = &given.cutoffs },
	{ "binary-ids", NULL, "list the build ids", .flag = &listing.build_ids },
	{ "profile-version", NULL, "give the file's version", .flag = &listing.version },
	{ "temporal-profile-traces", NULL, "list the traces", .flag = &listing.traces },
	{ "show-prof-sym-list", NULL, "list the symbols of a sample profile or of --debug-info",
	  .flag = &listing.symbols },
	{ "show-sec-info-only", NULL, "only list the sections of a sample profile",
	  .flag = &listing.sections_only },
	{ "show-format", "text|json|yaml",
	  "json is for samples, and yaml for --memory and --debug-info", .choice = &listing.format,
	  .words = format_words },
	{ "json", NULL, "the same as --show-format=json", .flag = &given.json },
	{ "profiled-binary", "PROGRAM", "the program that wrote a raw heap profile",
	  .text = &given.program },
	{ "debug-info", "PROGRAM",
	  "list the functions that its debug information describes, instead of a file",
	  .text = &given.debug_info },
	{ "max-debug-info-correlation-warnings", "N",
	  "always met: there is at most one such warning", .number = &given.most_warnings },
	{ 0 },
};

/* LLVM takes an empty text for none. */
static const char *nonempty(const char *text)
{
	return text && text[0] ? text : NULL;
}

static int check_numbers(struct report *report)
{
	for (const struct llvm_option *option = options; option->name; option++)
		if (option->number && *option->number > UINT32_MAX)
			return report_fatal(report, "--%s: expected a number below 2^32",
					    option->name);
	return 0;
}

static int check_format(struct report *report)
{
	bool of_program = nonempty(given.debug_info);

	if (listing.format == SHOW_JSON && (of_program || given.kind != KIND_SAMPLE))
		return report_fatal(report, "JSON is only for sample profiles");
	if (listing.format == SHOW_YAML && !of_program && given.kind != KIND_MEMORY)
		return report_fatal(report, "YAML is only for --memory and --debug-info");
	return 0;
}

static int compare_shares(const void *left, const void *right)
{
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static int add_shares(const char *list, struct report *report)
{
	for (const char *rest = list;;) {
		char *end;
		unsigned long long share = strtoull(rest, &end, 0);

		if (!isdigit((unsigned char)rest[0]) || (*end && *end != ',') || share > UINT32_MAX)
			return report_fatal(
				report,
				"--detailed-summary-cutoffs: expected whole numbers between commas, found \"%s\"",
				list);
		ARRAY_PUSH(listing.shares, (uint32_t)share);
		if (!*end)
			return 0;
		rest = end + 1;
	}
}

/* LLVM has no report on lines or YAML: they are shown as the file that prof-encode would write. */
static int encode_input(struct profile_file *file)
{
	struct write_options encoding = DEFAULT_WRITE_OPTIONS;
	struct output encoded = OUTPUT_TO_MEMORY;
	struct profile *profile = profile_new(false, NULL);
	struct reading reading = { .sink = adder_open(profile, 1) };
	struct report *report = file->in.report;
	int status = profile_file_read(file, reading, 1);

	encoding.format = file->format = &indexed_format;
	encoding.release = cli_release_from_environment();
	encoding.allow_empty = true;
	adder_close(reading.sink);
	if (status == 0 && profile_finish(profile, report) == 0) {
		profile_warn_of_versions(profile, report);
		write_profile(profile, &encoding, &encoded, report);
	}
	profile_free(profile);
	input_free(&file->in);
	file->in.buffer = encoded.buffer;
	return input_status(&file->in);
}

static int refuse_family(const struct input *in, const char *family, const char *option)
{
	return report_fatal(in->report, "%s: a %s profile, which is shown with %s", in->name,
			    family, option);
}

static int show_opened(struct cli *cli, struct profile_file *file)
{
	const struct format *format = file->format;
	struct input *in = &file->in;
	bool wants_heap = given.kind == KIND_MEMORY;

	if (format == &empty_format)
		return damage_in_file(in, "empty");
	if (format->family == FAMILY_SAMPLES)
		return refuse_family(in, "sample", "--sample");
	if (!wants_heap && format->family == FAMILY_HEAP)
		return refuse_family(in, "heap", "--memory");
	if (wants_heap && (format == &raw_format || format == &proftext_format))
		return refuse_family(in, "counter", "--instr");
	if ((format == &lines_format || format == &heap_yaml_format) && encode_input(file) < 0)
		return -1;
	if (!wants_heap)
		return show_counters(cli, file, &listing);
	if (input_read_all(in) < 0)
		return -1;
	if (file->format == &indexed_format)
		return show_indexed_heap(cli, in);
	if (!nonempty(given.program))
		return report_fatal(
			in->report,
			"%s: a raw heap profile has only addresses; give the program that made it with --profiled-binary",
			in->name);
	return programs_add(cli->inputs.programs, given.program, in->report) < 0
		       ? -1
		       : show_raw_heap(cli, in);
}

static int show_file(struct cli *cli, const char *path)
{
	struct profile_file file = { 0 };
	int status = profile_file_open(&file, path, DAMAGED_FAIL, &cli->report) < 0
			     ? -1
			     : show_opened(cli, &file);

	if (status == 0 && file.in.mapping.data)
		status = input_check_unchanged(&file.in);
	profile_file_close(&file);
	profile_file_free(&file);
	return status;
}

static int show(struct cli *cli, const struct llvm_arguments *arguments)
{
	const char *path = arguments->operands.count ? arguments->operands.items[0] : NULL;
	struct stat file;

	if (path && stat(path, &file) == 0 && sources_is_output(&cli->inputs.sources, &file))
		return report_fatal(&cli->report, "%s: the report would replace the profile", path);
	if (nonempty(given.debug_info))
		return show_debug_info(cli, given.debug_info, &listing);
	if (!path)
		return report_fatal(&cli->report, "show: expected a file, or --debug-info");
	return given.kind == KIND_SAMPLE ? show_samples(cli, path, &listing) : show_file(cli, path);
}

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	if (given.json)
		listing.format = SHOW_JSON;
	int status = check_numbers(&cli->report) < 0 ? -1 : check_format(&cli->report);

	for (size_t i = 0; i < given.cutoffs.count && status == 0; i++)
		status = add_shares(given.cutoffs.items[i], &cli->report);
	if (!given.cutoffs.count)
		ARRAY_APPEND(listing.shares, default_shares, (size_t)CUTOFFS);
	ARRAY_SORT(listing.shares, compare_shares);
	listing.function = nonempty(listing.function);
	if (status == 0)
		status = show(cli, arguments);
	free(listing.shares.items);
	return status;
}

const struct llvm_command show_command = { "show", "FILE", "Report on one profile.", options, 0,
					   1,      run };
