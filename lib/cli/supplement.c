#include "cli/supplement.h"

int cli_supplement(struct cli *cli, struct profile *profile, const char *path,
		   const struct supplementing *how)
{
	struct inputs inputs = cli->inputs;
	struct profile samples;

	inputs.sources = (struct sources){ .output = cli->inputs.sources.output };
	inputs.done = NULL;
	profile_init(&samples);
	int status = sources_add(&inputs.sources, (struct source){ path, 1 }, &cli->report);

	if (status == 0)
		status = merge_inputs(&inputs, &samples, &cli->report);
	if (status == 0)
		status = supplement(profile, &samples, how, &cli->report);
	profile_free(&samples);
	sources_free(&inputs.sources);
	return status;
}
