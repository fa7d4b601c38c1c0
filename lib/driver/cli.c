#include "driver/cli.h"

#include <unistd.h>

#include "base/descriptor.h"
#include "base/system.h"
#include "driver/other_builds.h"
#include "driver/progress.h"

enum {
	ARCH = 1024,
	DAMAGED,
	DEBUG_DIRECTORY,
	INCLUDE,
	MAX_LOSS,
	NULL_LISTS,
	OTHER_BUILDS,
	SHORT_NAMES,
	STRICT,
	HELP,
	VERSION
};

static const struct cli_option shared_options[] = {
	{ 'o', NULL, "FILE", "write to FILE, which is replaced only on success" },
	{ 'f', NULL, "LIST", "read more inputs from LIST, one [WEIGHT,]PATH per line" },
	{ 'w', NULL, "WEIGHT,PATH", "read PATH, and multiply its counts by the integer WEIGHT" },
	{ 'b', NULL, "PROGRAM", "take names and source lines from this binary; may be repeated" },
	{ 'j', NULL, "N", "use N threads (default: one for each processor)" },
	{ ARCH, "arch", "NAME", "the architecture to take from universal Mach-O binaries" },
	{ DAMAGED, "damaged", "HOW",
	  "on a truncated or corrupt input: fail (default), skip or salvage" },
	{ DEBUG_DIRECTORY, "debug-file-directory", "DIR", "find binaries under DIR/.build-id" },
	{ INCLUDE, "include", "GLOB", "take only the matching files from directories" },
	{ MAX_LOSS, "max-loss", "PERCENT",
	  "fail if over PERCENT of the inputs are damaged or empty" },
	{ NULL_LISTS, "null", NULL, "lists hold NUL-terminated paths, as from find -print0" },
	{ OTHER_BUILDS, "other-builds", "HOW",
	  "on an input that no -b program made: take (default), skip or fail" },
	{ STRICT, "strict", NULL, "make warnings errors" },
	{ HELP, "help", NULL, "print this" },
	{ VERSION, "version", NULL, "print the version" },
	{ 0 },
};

static const struct cli_option name_options[] = {
	{ 'C', "demangle", NULL, "demangle the names of functions" },
	{ SHORT_NAMES, "short-names", NULL,
	  "demangle, without return types, parameters and template arguments" },
	{ 0 },
};

/* An input from -w, or a list from -f. */
struct named_input {
	struct source source;
	bool is_list;
};

static struct {
	struct cli cli;
	const char *output_path;
	ARRAY(struct named_input) named;
	ARRAY(const char *) program_paths; /* not opened until --arch is known */
	struct programs programs;
	struct program_use use;
	atomic_size_t done;
} state;

static bool is_offered(const struct cli_tool *tool, int key)
{
	if (key == 'f' || key == 'w' || key == NULL_LISTS)
		return !tool->takes_pair && !tool->collects;
	return !tool->collects || (key != 'o' && key != DAMAGED && key != MAX_LOSS);
}

static void add_options(const struct cli_option *option)
{
	for (; option && option->key; option++)
		if (is_offered(state.cli.tool, option->key))
			options_add(option);
}

struct cli *cli_start(const struct cli_tool *tool, int argc, char *argv[])
{
	struct cli *cli = &state.cli;

	descriptor_reserve_standard();
	cli->tool = tool;
	cli->output = (struct output){ .name = "<stdout>", .fd = STDOUT_FILENO };
	cli->inputs.options =
		(struct read_options){ .max_loss = { 1, 1 }, .threads = system_processors() };
	cli->inputs.programs = &state.programs;
	cli->inputs.sources.include = &cli->include;
	cli->inputs.use = tool->covers ? NULL : &state.use;
	state.use.known = &cli->inputs.program_names;
	cli->inputs.done = &state.done;
	state.output_path = "-";
	add_options(tool->options);
	add_options(tool->demangles ? name_options : NULL);
	add_options(shared_options);
	options_start(tool->name, argc, argv);
	messages_start(cli);
	return cli;
}

static void put_help(struct buffer *out, const struct cli_tool *tool)
{
	put_format(out, "usage: %s [OPTION ...] %s\n%s\n\n", tool->name, tool->operands,
		   tool->summary);
	options_put_help(out);
	if (!tool->collects)
		put_string(out,
			   "\nInputs are profiles in any format, directories of them, or - for "
			   "standard input.");
	if (!tool->collects && !tool->takes_pair)
		put_string(out, "\nWithout any, standard input is read.");
	if (tool->writes_lines)
		put_string(out, "\nThe output is text, even with -o; "
				"pipe it to prof-encode to get a file for a compiler.");
	put_format(out, "\nThe manual page %s(1) says more.\n", tool->name);
}

unsigned cli_release_from_environment(void)
{
	const char *text = getenv("PROF_LLVM");
	uint64_t release;

	if (!text || !text[0])
		return 0;
	if (!parse_decimal(bytes_of_string(text), &release) || release < OLDEST_RELEASE ||
	    release > NEWEST_RELEASE)
		cli_usage_error("PROF_LLVM: expected a number from %d to %d, found \"%s\"",
				OLDEST_RELEASE, NEWEST_RELEASE, text);
	return (unsigned)release;
}

/* Returns false if the option is the tool's own. */
static bool take_shared_option(struct cli *cli, int key)
{
	static const char *const policies[] = { "fail", "skip", "salvage" };
	static const char *const other_builds[] = { "take", "skip", "fail" };
	struct read_options *options = &cli->inputs.options;
	struct source weighted;

	switch (key) {
	case 'o':
		state.output_path = cli->argument;
		break;
	case 'w':
		if (!parse_weighted_path(cli->argument, &weighted))
			cli_bad_argument(cli, "WEIGHT,PATH with a whole weight from 1");
		ARRAY_PUSH(state.named, (struct named_input){ weighted, false });
		break;
	case 'f':
		ARRAY_PUSH(state.named, (struct named_input){ { cli_file(cli), 1 }, true });
		break;
	case 'b':
		ARRAY_PUSH(state.program_paths, cli_file(cli));
		break;
	case ARCH:
		state.programs.arch = cli->argument;
		break;
	case DEBUG_DIRECTORY:
		programs_add_directory(cli->inputs.programs, cli->argument, &cli->report);
		break;
	case 'j':
		options->threads = (unsigned)cli_number(cli, 0, MOST_THREADS);
		if (options->threads == 0)
			options->threads = system_processors();
		break;
	case DAMAGED:
		options->damaged =
			(enum damage_policy)cli_choice(cli, policies, COUNT_OF(policies));
		break;
	case MAX_LOSS:
		options->max_loss = cli_percentage(cli);
		break;
	case INCLUDE:
		ARRAY_PUSH(cli->include, (struct glob){ cli->argument, false });
		break;
	case NULL_LISTS:
		cli->list_form = LIST_WITH_NULS;
		break;
	case OTHER_BUILDS:
		options->other_builds =
			(enum other_builds)cli_choice(cli, other_builds, COUNT_OF(other_builds));
		break;
	case 'C':
		if (cli->demangler.style == NAMES_MANGLED)
			cli->demangler.style = NAMES_DEMANGLED;
		break;
	case SHORT_NAMES:
		cli->demangler.style = NAMES_SHORT;
		break;
	case STRICT:
		cli->strict = true;
		break;
	case HELP:
		put_help(&cli->output.buffer, cli->tool);
		_exit(cli_finish(cli, 0));
	case VERSION:
		put_format(&cli->output.buffer, "%s (profpipe) " PROFPIPE_VERSION "\n",
			   cli->tool->name);
		_exit(cli_finish(cli, 0));
	default:
		return false;
	}
	return true;
}

static void open_programs(struct cli *cli)
{
	for (size_t i = 0; i < state.program_paths.count; i++) {
		const char *path = state.program_paths.items[i];

		if (cli->tool->covers)
			programs_add(cli->inputs.programs, path, &cli->report);
		else
			inputs_add_program(&cli->inputs, path, &cli->report);
	}
	state.program_paths.count = 0;
}

static void check_other_builds(struct cli *cli)
{
	if (cli->inputs.options.other_builds == OTHER_BUILDS_TAKE || cli->report.failure)
		return;
	if (!programs_are_offered(&state.programs))
		cli_usage_error("--other-builds needs -b or --debug-file-directory");
	note_programs_without_id(&state.programs, &cli->report);
}

int cli_option(struct cli *cli)
{
	for (int key; (key = options_next(cli)) != -1;)
		if (!take_shared_option(cli, key))
			return key;
	open_programs(cli);
	check_other_builds(cli);
	cli->inputs.sources.threads = cli->second.threads = cli->inputs.options.threads;
	return -1;
}

static int find_pair(struct cli *cli)
{
	const char *first = cli_next_operand();
	const char *second = cli_next_operand();

	if (!second || cli_next_operand())
		cli_usage_error("expected two operands, each a profile or a directory of them");
	if (is_standard_input(first) && is_standard_input(second))
		cli_usage_error("only one operand can be standard input");
	if (sources_add(&cli->inputs.sources, (struct source){ first, 1 }, &cli->report) < 0)
		return -1;
	cli->second.include = &cli->include;
	return sources_add(&cli->second, (struct source){ second, 1 }, &cli->report);
}

static int find_inputs(struct cli *cli)
{
	struct sources *sources = &cli->inputs.sources;
	const char *path = cli_next_operand();

	if (state.named.count == 0 && !path)
		return sources_add(sources, (struct source){ "-", 1 }, &cli->report);
	for (; path; path = cli_next_operand())
		if (sources_add(sources, (struct source){ path, 1 }, &cli->report) < 0)
			return -1;
	for (size_t i = 0; i < state.named.count; i++) {
		const struct named_input *named = &state.named.items[i];
		size_t before = sources->list.count;

		if ((named->is_list ? sources_add_list(sources, named->source.path, cli->list_form,
						       &cli->report)
				    : sources_add(sources, named->source, &cli->report)) < 0)
			return -1;
		if (named->is_list && sources->list.count == before)
			report_note(&cli->report, "-f %s gave no inputs", named->source.path);
	}
	return 0;
}

int cli_open_output(struct cli *cli, const char *path)
{
	struct output *out = &cli->output;
	struct stat *old = &cli->inputs.sources.output;

	cli->printer = line_printer(out, cli->inputs.options.threads);
	if (output_open(out, path, &cli->report) < 0)
		return -1;
	if ((out->target ? stat(out->target, old) : fstat(out->fd, old)) < 0)
		old->st_mode = 0;
	cli->second.output = *old;
	if (!out->target)
		input_exclude_output(old);
	return cli->report.failure ? -1 : 0;
}

/* A compiler that is given lines under such a name says only "bad magic". */
static void note_misnamed_output(struct cli *cli)
{
	const char *suffix = strrchr(state.output_path, '.');

	if (cli->tool->writes_lines && !cli->tool->covers && suffix &&
	    (strcmp(suffix, ".profdata") == 0 || strcmp(suffix, ".afdo") == 0))
		report_note(
			&cli->report,
			"%s will hold text lines, which no compiler reads; pipe them to prof-encode -o %s",
			state.output_path, state.output_path);
}

int cli_open(struct cli *cli)
{
	/* Wrong usage is told first, since it may be why an option's file could not be read. */
	cli_open_output(cli, state.output_path);
	(cli->tool->takes_pair ? find_pair : find_inputs)(cli);
	options_claim_standard_input(&cli->inputs.sources);
	options_claim_standard_input(&cli->second);
	if (cli->report.failure)
		return -1;
	globs_note_unmatched(&cli->include, &cli->report);
	note_misnamed_output(cli);
	if (!isatty(cli->output.fd))
		progress_start(cli);
	return 0;
}

int cli_check_format(struct cli *cli, const struct format *format)
{
	if ((format && format->is_text) || !isatty(cli->output.fd))
		return 0;
	return report_fatal(&cli->report,
			    "will not write a binary profile to a terminal; use -o FILE");
}

int cli_finish(struct cli *cli, int status)
{
	progress_stop();
	if (status == 0)
		status = inputs_check_programs(&cli->inputs, &cli->report);
	if (status == 0)
		status = output_commit(&cli->output, &cli->report);
	if (status == 0) {
		program_use_note(&state.use, &state.programs, &cli->report);
		messages_summarise();
	} else {
		messages_fail(cli->report.message);
	}
	keyset_free(&state.use.shared);
	demangler_free(&cli->demangler);
	inputs_free(&cli->inputs);
	sources_free(&cli->second);
	return status == 0 ? 0 : 1;
}
