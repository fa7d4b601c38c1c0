#include "driver/cli.h"
#include "ops/reshape.h"

enum { FLAT = FIRST_LONG_OPTION, NESTED, TRIM_COLD, MERGE_COLD, COLD_DEPTH };

static const struct cli_option options[] = {
	{ FLAT, "flatten", NULL, "give each function one record, with nothing inlined" },
	{ NESTED, "nest", NULL, "turn calling contexts into inlined functions" },
	{ TRIM_COLD, "trim-cold", NULL, "drop cold functions and contexts" },
	{ MERGE_COLD, "merge-cold", NULL, "cut cold contexts to their innermost frames" },
	{ COLD_DEPTH, "cold-depth", "K", "the frames that --merge-cold keeps (default: 1)" },
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-reshape",
	.operands = "[INPUT ...]",
	.summary = "Change the layout of a sample profile.",
	.options = options,
	.writes_lines = true,
};

static void take_option(struct cli *cli, int key, struct reshaping *how)
{
	enum layout_change layout = key == FLAT ? FLATTEN : NEST;

	how->trim_cold |= key == TRIM_COLD;
	how->merge_cold |= key == MERGE_COLD;
	if (key == COLD_DEPTH)
		how->cold_depth = (uint32_t)cli_number(cli, 1, DEEPEST_NESTING);
	if (key != FLAT && key != NESTED)
		return;
	if (how->layout != KEEP_LAYOUT && how->layout != layout)
		cli_usage_error("--flatten and --nest exclude each other");
	how->layout = layout;
}

static int print_reshaped(struct cli *cli, struct profile *profile, void *how)
{
	if (!profile_has_samples(profile) && name_table_size(profile_names(profile)))
		return report_fatal(&cli->report, "the input is not a sample profile");
	return reshape(profile, how, &cli->report) < 0 ? -1 : cli_print_profile(cli, profile);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct reshaping how = { 0 };

	for (int key; (key = cli_option(cli)) != -1;)
		take_option(cli, key, &how);
	if (!how.trim_cold && !how.merge_cold && how.layout == KEEP_LAYOUT)
		cli_usage_error("expected --flatten, --nest, --trim-cold or --merge-cold");
	if (how.cold_depth && !how.merge_cold)
		report_note(&cli->report, "--cold-depth has no effect without --merge-cold");
	if (!how.cold_depth)
		how.cold_depth = 1;
	return cli_finish(cli, cli_open(cli) < 0 ? -1 : cli_merge(cli, print_reshaped, &how));
}
