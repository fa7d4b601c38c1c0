#include "compat/show_samples.h"

int show_samples(struct cli *cli, const char *path, const struct sample_listing *listing)
{
	(void)listing;
	return report_fatal(&cli->report, "%s: show --sample is not written yet", path);
}
