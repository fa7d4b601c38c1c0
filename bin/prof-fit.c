#include "driver/cli.h"
#include "fit/fit.h"

enum { CS = FIRST_LONG_OPTION, MIN_APPLIED };

static const struct cli_option options[] = {
	{ CS, "cs", NULL, "check the counters from -fcs-profile-generate" },
	{ MIN_APPLIED, "min-applied", "PERCENT", "fail if under PERCENT of the counts apply" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-fit",
	.operands = "-b PROGRAM ... [INPUT ...]",
	.summary =
		"Measure how stale a profile is: the share of its counts that apply to a new build.",
	.options = options,
	.demangles = true,
	.covers = true,
};

struct job {
	bool cs;
	double percent; /* that applies, as it is printed */
};

static void print_losses(struct output *out, const struct fit *fit, enum name_style style)
{
	for (size_t i = 0; i < fit->losses.count; i++) {
		const struct loss *loss = &fit->losses.items[i];

		put_format(&out->buffer, "%s\t%.3f%%\t",
			   loss->verdict == VERDICT_MISSING ? "missing" : "rehashed",
			   100 * loss->sum / fit->total);
		put_styled_name(&out->buffer, style, &loss->name);
		put_byte(&out->buffer, '\n');
		output_drain(out);
	}
}

static int print_fit(struct cli *cli, struct profile *profile, void *context)
{
	struct job *job = context;
	struct fit fit;
	int status = fit_profile(&fit, profile, &cli->inputs.programs->list, job->cs, &cli->report);

	if (status == 0)
		status = fit_demangle(&fit, &cli->demangler, &cli->report);
	if (status == 0) {
		job->percent = printed_percent(100 * fit.applied / fit.total);
		put_format(&cli->output.buffer, "applies\t%.3f%%\n", job->percent);
		print_losses(&cli->output, &fit, cli->demangler.style);
	}
	fit_free(&fit);
	return status;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct fraction gate = { 0, 1 };
	struct job job = { 0 };

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == CS)
			job.cs = true;
		else
			gate = cli_percentage(cli);
	}
	if (!cli->inputs.programs->list.count && !cli->report.failure)
		cli_usage_error("expected -b PROGRAM: the new build");
	cli->inputs.options.expects_other_builds = true;
	if (cli_finish(cli, cli_open(cli) < 0 ? -1 : cli_merge(cli, print_fit, &job)) != 0)
		return 1;
	double least = fraction_percent(gate);

	return job.percent < least ? cli_fail_gate("%.3f%% of the counts apply, less than %g%%",
						   job.percent, least)
				   : 0;
}
