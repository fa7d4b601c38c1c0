#include "driver/merge.h"

#include <unistd.h>

#include "driver/progress.h"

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

int cli_print_profile(struct cli *cli, const struct profile *profile)
{
	return profile_walk(profile, cli->inputs.options.threads, &cli->printer.sink, &cli->report);
}
