/* Adding a tool's inputs up. */
#include <unistd.h>

#include "driver/cli.h"
#include "driver/progress.h"

static struct profile profiles[2]; /* never freed: the end of the process does that much faster */

/* Nothing is printed meanwhile, so progress can be shown even on the output's terminal. */
static int merge_into(struct cli *cli, const struct inputs *inputs, struct profile *profile)
{
	profile_init(profile);
	progress_start(cli);
	return merge_inputs(inputs, profile, &cli->report);
}

static void end_merge(const struct cli *cli)
{
	if (isatty(cli->output.fd))
		progress_stop();
}

int cli_merge(struct cli *cli, int (*use)(struct cli *, struct profile *, void *context),
	      void *context)
{
	if (merge_into(cli, &cli->inputs, profiles) < 0)
		return -1;
	end_merge(cli);
	return use(cli, profiles, context);
}

int cli_merge_pair(struct cli *cli, const struct profile *both[2])
{
	struct inputs second = cli->inputs;

	second.sources = cli->second;
	both[0] = &profiles[0];
	both[1] = &profiles[1];
	if (merge_into(cli, &cli->inputs, &profiles[0]) < 0 ||
	    merge_into(cli, &second, &profiles[1]) < 0)
		return -1;
	end_merge(cli);
	return kinds_check_pair(&profiles[0].kinds, &profiles[1].kinds, &cli->report);
}

const struct profile *cli_merge_aside(struct cli *cli, const char *path)
{
	struct inputs aside = cli->inputs;

	cli->second.output = cli->inputs.sources.output;
	if (sources_add(&cli->second, (struct source){ path, 1 }, &cli->report) < 0)
		return NULL;
	aside.sources = cli->second;
	aside.done = NULL;
	profile_init(&profiles[1]);
	return merge_inputs(&aside, &profiles[1], &cli->report) < 0 ? NULL : &profiles[1];
}

int cli_print_profile(struct cli *cli, const struct profile *profile)
{
	return profile_walk(profile, cli->inputs.options.threads, &cli->printer.sink, &cli->report);
}
