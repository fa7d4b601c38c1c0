#include "compat/advice.h"
#include "compat/globals.h"
#include "compat/merge/command.h"
#include "compat/order.h"
#include "compat/overlap/command.h"
#include "compat/show/command.h"

static const struct cli_tool tool = {
	.name = "prof-data",
	.operands = "COMMAND [OPTION ...] [FILE ...]",
	.summary = "Take the place of llvm-profdata in a build.",
};

static const struct llvm_command *const commands[] = { &merge_command, &show_command,
						       &overlap_command, &order_command };

static void put_overview(struct buffer *out)
{
	put_format(out, "usage: %s %s\n%s\n\n", tool.name, tool.operands, tool.summary);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		put_format(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
	put_format(out, "\nEach takes --help. The manual page %s(1) says more.\n", tool.name);
}

/* Build systems look for the words "LLVM version". */
static void put_version(struct buffer *out, unsigned release)
{
	put_format(out, "%s (profpipe) " PROFPIPE_VERSION "\n  in place of LLVM version %u.0.0\n",
		   tool.name, release ? release : IMITATED_RELEASE);
}

static int run_command(struct cli *cli, const struct llvm_command *command,
		       const struct llvm_arguments *arguments)
{
	size_t count = arguments->operands.count;

	if (arguments->wants_help) {
		put_format(&cli->output.buffer, "usage: %s %s [OPTION ...] %s\n%s\n\n", tool.name,
			   command->name, command->operands, command->summary);
		put_llvm_options(&cli->output.buffer, command->options, global_options);
		return 0;
	}
	if (arguments->wants_version) {
		put_version(&cli->output.buffer, cli_release_from_environment());
		return 0;
	}
	if (count < command->least_operands || count > command->most_operands)
		return report_fatal(&cli->report, "%s: expected %s, found %zu operand%s",
				    command->name, command->operands, count, plural(count));
	cli->encodes = command == &merge_command;
	if (cli_open_output(cli, arguments->output ? arguments->output : "-") < 0)
		return -1;
	cli->reword = command == &merge_command ? reword_for_merge : reword_for_reports;
	return command->run(cli, arguments);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	const char *word = argc > 1 ? argv[1] : "";
	const char *option = word[0] == '-' ? word + 1 + (word[1] == '-') : "";

	if (strcmp(option, "version") == 0) {
		put_version(&cli->output.buffer, cli_release_from_environment());
		return cli_finish(cli, 0);
	}
	if (strcmp(option, "h") == 0 || strncmp(option, "help", 4) == 0) {
		put_overview(&cli->output.buffer);
		return cli_finish(cli, 0);
	}
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		if (strcmp(word, commands[i]->name) != 0)
			continue;
		struct llvm_arguments arguments;
		int status = parse_llvm_arguments(commands[i]->options, global_options, argv + 2,
						  &arguments, &cli->report);

		if (status == 0)
			status = run_command(cli, commands[i], &arguments);
		/* The output's name may be one of the words, and is needed to the end. */
		status = cli_finish(cli, status);
		llvm_arguments_free(&arguments);
		return status;
	}
	return cli_finish(
		cli,
		report_fatal(&cli->report,
			     "expected merge, show, overlap or order, found \"%s\"; see --help",
			     word));
}
