#include "base/output_pieces.h"
#include "base/system.h"
#include "driver/check.h"
#include "driver/cli.h"

enum { LIST = FIRST_LONG_OPTION };

static const struct cli_option options[] = {
	{ LIST, "list", "VERDICT",
	  "print only the paths with this verdict, such as sound or damaged" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-check",
	.operands = "[INPUT ...]",
	.summary = "Say what each input is, whether it is intact, and which LLVM releases read it.",
	.options = options,
};

static enum verdict *verdicts; /* of each input */
static enum verdict listed = VERDICTS;
static struct check_run run;

static void check(struct buffer *line, size_t number, const void *context)
{
	size_t len = line->len;

	(void)context;
	verdicts[number] = check_input(&run, number, line);
	if (listed != VERDICTS)
		line->len = len;
}

static int print_list(struct cli *cli)
{
	const struct sources *sources = &cli->inputs.sources;

	for (size_t i = 0; i < sources->list.count; i++)
		if (verdicts[i] == listed &&
		    put_listed_source(&cli->output.buffer, sources->list.items[i], cli->list_form,
				      &cli->report) < 0)
			return -1;
	return 0;
}

/* A list is asked for because some inputs may be bad, so there they only count as lost. */
static bool passes(const struct cli *cli)
{
	const struct read_options *read = &cli->inputs.options;
	size_t count = cli->inputs.sources.list.count;
	size_t lost = 0;

	for (size_t i = 0; i < count; i++) {
		if (verdicts[i] == VERDICT_FOREIGN
			    ? read->other_builds == OTHER_BUILDS_FAIL
			    : verdict_is_bad(verdicts[i]) && listed == VERDICTS)
			return false;
		lost += verdicts[i] != VERDICT_SOUND;
	}
	return lost <= (cli->strict ? 0 : multiply_fraction(count, read->max_loss, NULL));
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct read_options *read = &cli->inputs.options;

	while (cli_option(cli) == LIST) {
		if (listed != VERDICTS)
			cli_usage_error("--list takes one verdict");
		listed = (enum verdict)cli_choice(cli, verdict_words, VERDICTS);
	}
	if (listed == VERDICT_FOREIGN && read->other_builds == OTHER_BUILDS_TAKE)
		cli_usage_error("--list foreign needs --other-builds=skip");
	if (cli_open(cli) < 0)
		return cli_finish(cli, -1);
	size_t count = cli->inputs.sources.list.count;
	unsigned threads = (unsigned)min_u64(read->threads, system_spare_files());

	read->threads = 1;
	verdicts = allocate_zeroed(count, sizeof *verdicts);
	check_run_init(&run, &cli->inputs);
	output_pieces(&cli->output, count, threads, check, NULL);
	build_tally_note(&run.builds, &cli->inputs, &cli->report);
	check_run_free(&run);
	bool passed = passes(cli);

	return cli_finish(cli, print_list(cli)) || !passed;
}
