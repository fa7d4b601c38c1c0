#include "driver/merge.h"

#include <unistd.h>

#include "driver/progress.h"
#include "profile/adder.h"
#include "profile/samples.h"

static struct profile *profiles[2]; /* never freed: the end of the process does that much faster */

/* Nothing is printed meanwhile, so progress can be shown even on the output's terminal. */
static int merge_sides(struct cli *cli, size_t count)
{
	struct inputs inputs = cli->inputs;

	progress_start(cli);
	for (size_t i = 0; i < count; i++, inputs.sources = cli->second)
		if (!(profiles[i] = merge_inputs(&inputs, &cli->report)))
			return -1;
	if (isatty(cli->output.fd))
		progress_stop();
	return 0;
}

int cli_merge(struct cli *cli, int (*use)(struct cli *, struct profile *, void *context),
	      void *context)
{
	return merge_sides(cli, 1) < 0 ? -1 : use(cli, profiles[0], context);
}

int cli_merge_pair(struct cli *cli, const struct profile *both[2])
{
	if (merge_sides(cli, 2) < 0)
		return -1;
	both[0] = profiles[0];
	both[1] = profiles[1];
	return kinds_check_pair(profile_kinds(both[0]), profile_kinds(both[1]), &cli->report);
}

const struct profile *cli_merge_aside(struct cli *cli, const char *path)
{
	struct inputs aside = cli->inputs;

	if (sources_add(&cli->second, (struct source){ path, 1 }, &cli->report) < 0)
		return NULL;
	aside.sources = cli->second;
	aside.done = NULL;
	return profiles[1] = merge_inputs(&aside, &cli->report);
}

static int add_operand(struct cli *cli, const struct operand *operand, operand_user *use,
		       void *context)
{
	struct inputs part = cli->inputs;
	struct source named = operand->named;

	memset(&part.sources.list, 0, sizeof part.sources.list);
	for (size_t i = operand->first; i < operand->first + operand->count; i++)
		ARRAY_PUSH(part.sources.list,
			   (struct source){ cli->inputs.sources.list.items[i].path, 1 });
	struct profile *alone = merge_inputs(&part, &cli->report);

	free(part.sources.list.items);
	if (!alone)
		return -1;
	named.path = input_name(named.path);
	struct input in = { .name = named.path, .number = operand->first };
	struct sink *sum = adder_open(profiles[0], 1);

	cli->report.input = &in;
	int status = use(alone, named, sum, context, &cli->report);

	adder_close(sum);
	cli->report.input = NULL;
	profile_free(alone);
	return status;
}

int cli_print_operands(struct cli *cli, operand_user *use, void *context)
{
	const struct sources *sources = &cli->inputs.sources;

	if (!sources->operands.count)
		return report_fatal(&cli->report, "there are no inputs");
	profiles[0] = profile_new(false, NULL);
	for (size_t i = 0; i < sources->operands.count; i++)
		if (add_operand(cli, &sources->operands.items[i], use, context) < 0)
			return -1;
	if (profile_finish(profiles[0], &cli->report) < 0)
		return -1;
	if (sources->operands.count > 1)
		profile_warn_of_versions(profiles[0], &cli->report);
	return cli_print_profile(cli, profiles[0]);
}

int cli_print_profile(struct cli *cli, const struct profile *profile)
{
	/* Threads hold whole functions as text, megabytes each, which only many samples repay. */
	enum { MANY_ENTRIES = 1 << 19 };
	uint64_t entries = profile_samples(profile)->entry_count;
	struct line_printer printer = sum_printer(
		&cli->output, entries && entries < MANY_ENTRIES ? 1 : cli->inputs.options.threads);

	return profile_walk(profile, cli->inputs.options.threads, &printer.sink, &cli->report);
}
