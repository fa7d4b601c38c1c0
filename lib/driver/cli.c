#include "driver/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/system.h"
#include "driver/abbreviations.h"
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
	STRICT,
	HELP,
	VERSION
};

static const struct cli_option shared_options[] = {
	{ 'o', NULL, "FILE", "replace FILE, all at once, instead of writing standard output" },
	{ 'f', NULL, "LIST", "read more inputs from LIST, one [WEIGHT,]PATH a line" },
	{ 'w', NULL, "WEIGHT,PATH", "an input whose counts are multiplied by WEIGHT" },
	{ 'b', NULL, "PROGRAM", "a binary that gives names to counters, hashes and addresses" },
	{ 'j', NULL, "N", "use N threads (default: one for each processor)" },
	{ ARCH, "arch", "NAME", "the architecture to take from universal Mach-O binaries" },
	{ DAMAGED, "damaged", "HOW", "fail (the default), skip or salvage" },
	{ DEBUG_DIRECTORY, "debug-file-directory", "DIR", "find binaries under DIR/.build-id" },
	{ INCLUDE, "include", "GLOB", "take only the matching files from directories" },
	{ MAX_LOSS, "max-loss", "PERCENT", "fail if more of the inputs are damaged or empty" },
	{ NULL_LISTS, "null", NULL, "lists are plain paths that end in NUL bytes" },
	{ OTHER_BUILDS, "other-builds", "HOW",
	  "take (the default), skip or fail on runs of no -b program" },
	{ STRICT, "strict", NULL, "make warnings errors" },
	{ HELP, "help", NULL, "print this" },
	{ VERSION, "version", NULL, "print the version" },
	{ 0 },
};

/* An input from -w, or a list from -f. */
struct named_input {
	struct source source;
	bool is_list;
};

static struct {
	struct cli cli;
	int argc;
	char **argv;
	ARRAY(const struct cli_option *) options;
	struct buffer letters;
	option_words words;
	const struct cli_option *latest;
	const char *output_path;
	ARRAY(struct named_input) named;
	ARRAY(const char *) program_paths; /* not opened until --arch is known */
	struct programs programs;
	struct program_use use;
	atomic_size_t done;
	const struct cli_option *stdin_reader; /* the option whose file is "-" */
} state;

static bool is_offered(const struct cli_tool *tool, int key)
{
	if (key == 'f' || key == 'w' || key == NULL_LISTS)
		return !tool->takes_pair && !tool->collects;
	return !tool->collects || (key != 'o' && key != DAMAGED && key != MAX_LOSS);
}

static void add_options(const struct cli_option *option)
{
	for (; option && option->key; option++) {
		if (!is_offered(state.cli.tool, option->key))
			continue;
		ARRAY_PUSH(state.options, option);
		if (option->key < FIRST_LONG_OPTION)
			put_format(&state.letters, "%c%s", option->key,
				   option->argument ? ":" : "");
		if (option->name)
			ARRAY_PUSH(state.words,
				   (struct option){ option->name, option->argument != NULL, NULL,
						    option->key });
	}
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
	state.argc = argc;
	state.argv = argv;
	state.output_path = "-";
	put_byte(&state.letters, ':');
	add_options(tool->options);
	add_options(shared_options);
	keep_abbreviations(&state.words, tool->name);
	ARRAY_PUSH(state.words, (struct option){ 0 });
	messages_start(cli);
	return cli;
}

struct option_text {
	char text[64];
};

static struct option_text option_text(const struct cli_option *option)
{
	struct option_text out;

	if (option->name)
		snprintf(out.text, sizeof out.text, "--%s", option->name);
	else
		snprintf(out.text, sizeof out.text, "-%c", option->key);
	return out;
}

static void put_help(struct buffer *out, const struct cli_tool *tool)
{
	put_format(out, "usage: %s [OPTION ...] %s\n%s\n\n", tool->name, tool->operands,
		   tool->summary);
	for (size_t i = 0; i < state.options.count; i++) {
		const struct cli_option *option = state.options.items[i];
		struct option_text name = option_text(option);

		put_format(out, "  %s %-*s %s\n", name.text, 26 - (int)strlen(name.text),
			   option->argument ? option->argument : "", option->help);
	}
	if (!tool->collects)
		put_string(
			out,
			"\nInputs are profiles in any format, or directories of them; none, or -, "
			"is standard input.");
	put_format(out, "\nThe manual page %s(1) says more.\n", tool->name);
}

static noreturn void bad_argument(const struct cli *cli, const char *wanted)
{
	cli_usage_error("%s: expected %s, found \"%s\"", option_text(state.latest).text, wanted,
			cli->argument);
}

uint64_t cli_number(const struct cli *cli, uint64_t least, uint64_t most)
{
	char wanted[80] = "a whole number";
	uint64_t number;

	if (parse_decimal(bytes_of_string(cli->argument), &number) && number >= least &&
	    number <= most)
		return number;
	if (most != UINT64_MAX)
		snprintf(wanted, sizeof wanted, "a number from %" PRIu64 " to %" PRIu64, least,
			 most);
	bad_argument(cli, wanted);
}

struct fraction cli_percentage(const struct cli *cli)
{
	struct bytes text = bytes_of_string(cli->argument);
	struct fraction share;

	text.len -= text.len && text.data[text.len - 1] == '%';
	if (!parse_fraction(text, &share) ||
	    __builtin_mul_overflow(share.denominator, 100, &share.denominator) ||
	    share.numerator > share.denominator)
		bad_argument(cli, "a percentage from 0 to 100");
	return share;
}

int cli_choice(const struct cli *cli, const char *const *words, int count)
{
	struct buffer wanted = { 0 };

	for (int i = 0; i < count; i++)
		if (words[i] && strcmp(words[i], cli->argument) == 0)
			return i;
	for (int i = 0; i < count; i++)
		if (words[i])
			put_format(&wanted, "%s%s",
				   !wanted.len     ? ""
				   : i + 1 < count ? ", "
						   : " or ",
				   words[i]);
	bad_argument(cli, buffer_string(&wanted));
}

static bool is_standard_input(const char *path)
{
	return strcmp(path, "-") == 0;
}

const char *cli_file(const struct cli *cli)
{
	if (!is_standard_input(cli->argument))
		return cli->argument;
	if (state.stdin_reader)
		cli_usage_error("%s and %s cannot both be read from standard input",
				option_text(state.stdin_reader).text,
				option_text(state.latest).text);
	state.stdin_reader = state.latest;
	return cli->argument;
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
			bad_argument(cli, "WEIGHT,PATH with a whole weight from 1");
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

static const struct cli_option *option_with_key(int key)
{
	for (size_t i = 0; i < state.options.count; i++)
		if (state.options.items[i]->key == key)
			return state.options.items[i];
	return NULL;
}

static noreturn void refuse_option(void)
{
	const struct cli_option *known = option_with_key(optopt);

	if (known)
		cli_usage_error("%s %s", option_text(known).text,
				known->argument ? "needs an argument" : "takes no argument");
	if (optopt)
		cli_usage_error("unknown option -%c", optopt);
	const char *typed = state.argv[optind - 1];

	for (const struct option *word = state.words.items; word->name; word++)
		if (strncmp(word->name, typed + 2, strcspn(typed + 2, "=")) == 0)
			cli_usage_error("%s is the start of several options", typed);
	cli_usage_error("unknown option %s", typed);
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
	for (;;) {
		int key = getopt_long(state.argc, state.argv, buffer_string(&state.letters),
				      state.words.items, NULL);

		if (key == -1) {
			open_programs(cli);
			check_other_builds(cli);
			return -1;
		}
		if (key == '?' || key == ':')
			refuse_option();
		cli->argument = optarg;
		state.latest = option_with_key(key);
		if (!take_shared_option(cli, key))
			return key;
	}
}

const char *cli_operand(const char *what)
{
	if (optind == state.argc)
		cli_usage_error("expected %s", what);
	return state.argv[optind++];
}

const char *cli_next_operand(void)
{
	return optind < state.argc ? state.argv[optind++] : NULL;
}

static int find_pair(struct cli *cli)
{
	char **operands = state.argv + optind;

	if (state.argc - optind != 2)
		cli_usage_error("expected two operands");
	if (is_standard_input(operands[0]) && is_standard_input(operands[1]))
		cli_usage_error("only one operand can be standard input");
	if (sources_add(&cli->inputs.sources, (struct source){ operands[0], 1 }, &cli->report) < 0)
		return -1;
	cli->second.include = &cli->include;
	return sources_add(&cli->second, (struct source){ operands[1], 1 }, &cli->report);
}

static int find_inputs(struct cli *cli)
{
	struct sources *sources = &cli->inputs.sources;

	if (state.named.count == 0 && optind == state.argc)
		return sources_add(sources, (struct source){ "-", 1 }, &cli->report);
	for (int i = optind; i < state.argc; i++)
		if (sources_add(sources, (struct source){ state.argv[i], 1 }, &cli->report) < 0)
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

static void claim_standard_input(const struct sources *sources)
{
	for (size_t i = 0; state.stdin_reader && i < sources->list.count; i++)
		if (is_standard_input(sources->list.items[i].path))
			cli_usage_error(
				"%s and the profile cannot both be read from standard input",
				option_text(state.stdin_reader).text);
}

int cli_open(struct cli *cli)
{
	/* Wrong usage is told first, since it may be why an option's file could not be read. */
	cli_open_output(cli, state.output_path);
	(cli->tool->takes_pair ? find_pair : find_inputs)(cli);
	claim_standard_input(&cli->inputs.sources);
	claim_standard_input(&cli->second);
	if (cli->report.failure)
		return -1;
	globs_note_unmatched(&cli->include, &cli->report);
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
	inputs_free(&cli->inputs);
	sources_free(&cli->second);
	return status == 0 ? 0 : 1;
}
