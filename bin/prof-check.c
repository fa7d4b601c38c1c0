#include <stdatomic.h>

#include "base/output_pieces.h"
#include "base/system.h"
#include "driver/check.h"
#include "driver/cli.h"

static const struct cli_tool tool = {
	.name = "prof-check",
	.operands = "[INPUT ...]",
	.summary = "Say what each input is, whether it is sound, and which LLVM releases read it.",
};

static atomic_size_t bad, empty;

static void check(struct buffer *line, size_t number, const void *context)
{
	const struct inputs *inputs = context;
	enum verdict verdict = check_input(inputs, inputs->sources.list.items[number].path, line);

	bad += verdict_is_bad(verdict);
	empty += verdict == VERDICT_EMPTY;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct read_options *options = &cli->inputs.options;

	cli_option(cli);
	if (cli_open(cli) < 0)
		return cli_finish(cli, -1);
	size_t count = cli->inputs.sources.list.count;
	unsigned threads = (unsigned)min_u64(options->threads, system_spare_files());

	options->threads = 1;
	output_pieces(&cli->output, count, threads, check, &cli->inputs);
	bool passes =
		!bad &&
		empty <= (cli->strict ? 0 : multiply_fraction(count, options->max_loss, NULL));

	return cli_finish(cli, 0) || !passes;
}
