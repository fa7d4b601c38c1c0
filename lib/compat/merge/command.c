#include "compat/merge/command.h"

#include <inttypes.h>

#include "compat/globals.h"
#include "compat/merge/steps.h"
#include "ops/supplement.h"

enum form { FORM_DEFAULT, FORM_BINARY, FORM_EXTENSIBLE, FORM_TEXT };
enum failure_mode { FAIL_FOR_ANY, FAIL_FOR_ALL, FAIL_FOR_NONE };
enum { PREVIOUS_VERSION_RELEASE = 18 };

static struct {
	int kind, form, failure_mode, layout;
	word_list weighted, programs, debug_directories;
	const char *list, *supplement;
	bool lists_inputs, full_schema, previous_version;
	uint64_t threads, cold_depth, most_traces, longest_trace;
	struct merge_steps steps;
	struct supplementing supplementing;
	struct write_options write;
} wanted = { .kind = KIND_INSTR,
	     .form = FORM_DEFAULT,
	     .failure_mode = FAIL_FOR_ANY,
	     .layout = KEEP_LAYOUT,
	     .most_traces = DEFAULT_MOST_TRACES,
	     .longest_trace = DEFAULT_LONGEST_TRACE,
	     .supplementing = DEFAULT_SUPPLEMENTING,
	     .write = DEFAULT_WRITE_OPTIONS };

/* The targets of options that are checked and have no effect. */
static struct {
	bool flag;
	int choice;
	uint64_t number;
} ignored;

/* clang-format off */
static const struct llvm_choice
	failure_modes[] = { { "any", FAIL_FOR_ANY }, { "all", FAIL_FOR_ALL },
			    { "warn", FAIL_FOR_NONE }, { 0 } },
	memprof_versions[] = { { "0", 0 }, { "1", 1 }, { "2", 2 }, { "3", 3 }, { "4", 4 }, { 0 } },
	layouts[] = { { "flat", FLATTEN }, { "nest", NEST }, { 0 } },
	correlations[] = { { "debug-info", 0 }, { "binary", 0 }, { 0 } };

static const struct llvm_option options[] = {
	{ "instr", NULL, "the inputs are counter or heap profiles (the default)",
	  .choice = &wanted.kind, .chosen = KIND_INSTR },
	{ "sample", NULL, "the inputs are sample profiles",
	  .choice = &wanted.kind, .chosen = KIND_SAMPLE },
	{ "weighted-input", "WEIGHT,PATH", "an input whose counts are multiplied",
	  .list = &wanted.weighted },
	{ "input-files", "LIST", "more inputs, one [WEIGHT,]PATH per line", "f",
	  .text = &wanted.list },
	{ "dump-input-file-list", NULL, "only print the inputs and their weights",
	  .flag = &wanted.lists_inputs },
	{ "failure-mode", "any|all|warn", "fail if any input is damaged, if all are, or never",
	  .choice = &wanted.failure_mode, .words = failure_modes },
	{ "num-threads", "N", "use N threads (default: one for each processor)", "j",
	  .number = &wanted.threads },
	{ "binary", NULL, "write an indexed file or, of samples, a raw binary one",
	  .choice = &wanted.form, .chosen = FORM_BINARY },
	{ "extbinary", NULL, "write an indexed file or, of samples, an extensible one",
	  .choice = &wanted.form, .chosen = FORM_EXTENSIBLE },
	{ "text", NULL, "write LLVM's text",
	  .choice = &wanted.form, .chosen = FORM_TEXT },
	{ "function", "ERE", "keep the functions that match",
	  .text = &wanted.steps.keep },
	{ "no-function", "ERE", "drop the functions that match",
	  .text = &wanted.steps.drop },
	{ "remapping-file", "FILE", "rename as FILE says, with OLD NEW on each line", "r",
	  .text = &wanted.steps.map },

	{ "sparse", NULL, "leave out the functions that never ran",
	  .flag = &wanted.write.sparse },
	{ "keep-vtable-symbols", NULL, "keep the names of vtables",
	  .flag = &wanted.steps.keeps_vtable_names },
	{ "write-prev-version", NULL, "write version 11, for LLVM 18",
	  .flag = &wanted.previous_version },
	{ "binary-file", "PROGRAM", "correlate raw files with the program's sections",
	  .list = &wanted.programs },
	{ "debug-info", "PROGRAM", "correlate raw files with its debug information",
	  .list = &wanted.programs },
	{ "debug-file-directory", "DIR", "look for programs here, by build id",
	  .list = &wanted.debug_directories },
	{ "correlate", "debug-info|binary", "accepted; the program shows which it is",
	  .choice = &ignored.choice, .words = correlations },
	{ "max-debug-info-correlation-warnings", "N", "accepted; repeated warnings are summarised",
	  .number = &ignored.number },
	{ "temporal-profile-trace-reservoir-size", "N", "keep at most N traces (default: 100)",
	  .number = &wanted.most_traces },
	{ "temporal-profile-max-trace-length", "N", "cut traces to N functions (default: 10000)",
	  .number = &wanted.longest_trace },
	{ "supplement-instr-with-sample", "FILE", "warm the functions that these samples saw run",
	  .text = &wanted.supplement },
	{ "zero-counter-threshold", "SHARE", "mark, not scale, those with more zeros (default: 0.7)",
	  .ratio = &wanted.supplementing.zero_share },
	{ "suppl-min-size-threshold", "N", "leave those with fewer counters (default: 10)",
	  .number = &wanted.supplementing.least_counters },
	{ "instr-prof-cold-threshold", "N", "the largest count of a cold function",
	  .number = &wanted.supplementing.cold_count },

	{ "profiled-binary", "PROGRAM", "the program that wrote raw heap profiles",
	  .list = &wanted.programs },
	{ "memprof-version", "0|1|2|3|4", "write heap records in this version",
	  .choice = &wanted.write.memprof_version, .words = memprof_versions },
	{ "memprof-full-schema", NULL, "write all their fields, not the four that clang uses",
	  .flag = &wanted.full_schema },

	{ "use-md5", NULL, "write the hashes of sampled functions in place of their names",
	  .flag = &wanted.write.md5 },
	{ "compress-all-sections", NULL, "compress an extensible file",
	  .flag = &wanted.write.compress },
	{ "gen-partial-profile", NULL, "mark the profile as partial",
	  .flag = &wanted.steps.partial },
	{ "split-layout", NULL, "keep functions with nothing inlined in a section of their own",
	  .flag = &wanted.steps.split },
	{ "prof-sym-list", "FILE", "add these names to the symbol list",
	  .text = &wanted.steps.symbols },
	{ "drop-profile-symbol-list", NULL, "drop the inputs' symbol lists",
	  .flag = &wanted.steps.drops_symbols },
	{ "output-size-limit", "BYTES", "drop the coldest functions until the file fits",
	  .number = &wanted.write.size_limit },
	{ "sample-trim-cold-context", NULL, "drop cold functions and contexts",
	  .flag = &wanted.steps.reshaping.trim_cold },
	{ "sample-merge-cold-context", NULL, "cut cold contexts to their last frames",
	  .flag = &wanted.steps.reshaping.merge_cold },
	{ "sample-frame-depth-for-cold-context", "K", "the frames that they keep (default: 1)",
	  .number = &wanted.cold_depth },
	{ "convert-sample-profile-layout", "flat|nest", "undo all inlining, or inline contexts",
	  .choice = &wanted.layout, .words = layouts },
	{ "gen-cs-nested-profile", NULL, "the name of that nesting in LLVM 15 and 16",
	  .choice = &wanted.layout, .chosen = NEST },
	{ "generate-merged-base-profiles", NULL, "also add nested contexts to their own function",
	  .flag = &wanted.steps.reshaping.keeps_bases },
	{ "extbinary-write-vtable-type-prof", NULL, "accepted; vtable counts are always kept",
	  .flag = &ignored.flag },

	{ "gcc", .refusal = "GCC's format is only read, as in LLVM" },
	{ "compbinary", .refusal = "the compact format is only read; use --extbinary --use-md5" },
	{ "debuginfod", .refusal = "nothing is fetched; use --debug-file-directory" },
	{ "memprof-random-hotness", .refusal = "it makes data up" },
	{ "memprof-random-hotness-seed", .refusal = "it makes data up" },
	{ "md5-prof-sym-list", .refusal = "hashed symbol lists are not written" },
	{ "md5-indexed-tables", .refusal = "indexed name tables are not written" },
	{ 0 },
};
/* clang-format on */

static int find_inputs(struct cli *cli, const word_list *operands)
{
	struct sources *sources = &cli->inputs.sources;

	if (!operands->count && !wanted.weighted.count && !wanted.list)
		return report_fatal(&cli->report, "merge: no inputs were given");
	for (size_t i = 0; i < operands->count; i++)
		if (add_input(cli, sources, operands->items[i]) < 0)
			return -1;
	for (size_t i = 0; i < wanted.weighted.count; i++) {
		struct source source;

		if (!parse_weighted_path(wanted.weighted.items[i], &source))
			return report_fatal(
				&cli->report,
				"--weighted-input: expected WEIGHT,PATH with a whole weight from 1, found \"%s\"",
				wanted.weighted.items[i]);
		if (sources_add(sources, source, &cli->report) < 0)
			return -1;
	}
	if (wanted.list && sources_add_list(sources, wanted.list, LIST_OF_LINES, &cli->report) < 0)
		return -1;
	return sources->list.count ? 0 : report_fatal(&cli->report, "merge: no inputs were found");
}

/* The list goes to standard output, and the file that -o names stays as it is. */
static int list_inputs(struct cli *cli)
{
	const struct sources *sources = &cli->inputs.sources;

	output_abandon(&cli->output);
	output_free(&cli->output);
	if (cli_open_output(cli, "-") < 0)
		return -1;
	for (size_t i = 0; i < sources->list.count; i++)
		put_format(&cli->output.buffer, "%" PRIu64 ",%s\n", sources->list.items[i].weight,
			   sources->list.items[i].path);
	return 0;
}

static int set_up_reading(struct cli *cli)
{
	struct inputs *inputs = &cli->inputs;

	inputs->options.damaged =
		wanted.failure_mode == FAIL_FOR_ANY ? DAMAGED_FAIL : DAMAGED_AS_LLVM;
	inputs->options.mixes_bytes = inputs->options.needs_heap_records = true;
	inputs->options.needs_survivor = wanted.failure_mode == FAIL_FOR_ALL;
	for (size_t i = 0; i < wanted.programs.count; i++)
		if (inputs_add_program(inputs, wanted.programs.items[i], &cli->report) < 0)
			return -1;
	for (size_t i = 0; i < wanted.debug_directories.count; i++)
		if (programs_add_directory(inputs->programs, wanted.debug_directories.items[i],
					   &cli->report) < 0)
			return -1;
	return 0;
}

static const struct format *chosen_format(void)
{
	if (wanted.kind == KIND_INSTR)
		return wanted.form == FORM_TEXT ? &proftext_format : &indexed_format;
	if (wanted.form == FORM_TEXT)
		return &sample_text_format;
	if (wanted.form == FORM_DEFAULT)
		return default_sample_format(wanted.write.release);
	return wanted.form == FORM_BINARY ? &sample_binary_format : &extbinary_format;
}

/* Clear a flag that does not suit the output. Builds pass such flags, and LLVM accepts them. */
static void drop_option(bool *flag, bool applies, const char *name, struct report *report)
{
	if (*flag && !applies)
		report_warning(report, "--%s has no effect on this kind of output", name);
	*flag &= applies;
}

static int take_globals(struct report *report)
{
	const struct llvm_globals *globals = llvm_globals();
	struct reshaping *reshaping = &wanted.steps.reshaping;

	wanted.steps.flow_sensitive = globals->flow_sensitive;
	wanted.steps.last_pass = globals->last_pass;
	reshaping->cold = &globals->cold;
	reshaping->counts_contexts = wanted.write.counts_contexts =
		wanted.supplementing.counts_contexts = !globals->joins_contexts;
	if ((reshaping->trim_cold || reshaping->merge_cold) && globals->cold.share > COLD_SHARE)
		return report_fatal(report, "--profile-summary-cutoff-cold: expected at most %d",
				    COLD_SHARE);
	return 0;
}

static void set_up_writing(struct cli *cli)
{
	struct write_options *write = &wanted.write;
	struct merge_steps *steps = &wanted.steps;

	write->release =
		wanted.previous_version ? PREVIOUS_VERSION_RELEASE : cli_release_from_environment();
	write->format = chosen_format();
	write->allow_empty = true;
	write->only_listed_vtables = !steps->keeps_vtable_names;
	write->threads = cli->inputs.options.threads;
	write->heap_schema = wanted.full_schema ? 0 : MIB_MAIN_FIELDS;
	write->most_traces = (size_t)min_u64(wanted.most_traces, SIZE_MAX);
	write->longest_trace = (size_t)min_u64(wanted.longest_trace, SIZE_MAX);
	steps->reshaping.cold_depth =
		(uint32_t)min_u64(max_u64(wanted.cold_depth, 1), DEEPEST_NESTING);
	steps->reshaping.layout = (enum layout_change)wanted.layout;

	bool is_extensible = write->format == &extbinary_format;

	if (write->format == &sample_text_format &&
	    (!write->release || release_has(write->release, WITH_FLAT_MARKS))) {
		write->marks_flat = steps->split;
		steps->split = false;
	}
	drop_option(&write->md5, is_extensible, "use-md5", &cli->report);
	drop_option(&write->compress, is_extensible, "compress-all-sections", &cli->report);
	drop_option(&steps->partial, is_extensible, "gen-partial-profile", &cli->report);
	drop_option(&steps->split, is_extensible, "split-layout", &cli->report);
	drop_option(&write->sparse, wanted.kind == KIND_INSTR, "sparse", &cli->report);
}

static int write_merged(struct cli *cli, struct profile *profile, void *context)
{
	bool has_others = profile_kinds(profile)->counters.count || profile_has_heap(profile);

	(void)context;
	if (wanted.kind == KIND_INSTR && profile_has_samples(profile))
		return report_fatal(&cli->report, "sample profiles need --sample");
	if (wanted.kind == KIND_SAMPLE && has_others)
		return report_fatal(&cli->report, "--sample is only for sample profiles");
	const struct profile *samples =
		wanted.supplement ? cli_merge_aside(cli, wanted.supplement) : NULL;

	if (wanted.supplement &&
	    (!samples || supplement(profile, samples, &wanted.supplementing, &cli->report) < 0))
		return -1;
	profile_note_partly_cold(profile, &cli->report);
	if (take_merge_steps(profile, &wanted.steps, &cli->report) < 0)
		return -1;
	return write_profile(profile, &wanted.write, &cli->output, &cli->report);
}

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	if (wanted.threads)
		cli->inputs.options.threads = (unsigned)min_u64(wanted.threads, MOST_THREADS);
	cli->inputs.sources.threads = cli->inputs.options.threads;
	if (find_inputs(cli, &arguments->operands) < 0)
		return -1;
	if (wanted.lists_inputs)
		return list_inputs(cli);
	if (set_up_reading(cli) < 0 || take_globals(&cli->report) < 0)
		return -1;
	set_up_writing(cli);
	if (cli_check_format(cli, wanted.write.format) < 0)
		return -1;
	return cli_merge(cli, write_merged, NULL);
}

const struct llvm_command merge_command = { "merge",
					    "[INPUT ...]",
					    "Add profiles up, and write a file for a compiler.",
					    options,
					    0,
					    SIZE_MAX,
					    run };
