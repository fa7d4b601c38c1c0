#include <stdio.h>

#include "contexts/context_report.h"
#include "driver/cli.h"
#include "ops/diff.h"
#include "ops/renames.h"
#include "ops/similarity.h"

enum { MIN_SIMILARITY = FIRST_LONG_OPTION, RENAMES, CS, BY };

static const struct cli_option options[] = {
	{ MIN_SIMILARITY, "min-similarity", "PERCENT", "fail if they are less similar than this" },
	{ RENAMES, "renames", NULL, "print only a map of the functions that changed their names" },
	{ CS, "cs", NULL, "compare the context-sensitive counters of a second round" },
	{ BY, "by", "class", "list the heap contexts whose class changed" },
	OPTION_FRAMES,
	OPTION_COLD_LIFETIME,
	OPTION_COLD_DENSITY,
	OPTION_HOT_DENSITY,
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-diff",
	.operands = "A B",
	.summary = "Say how similar two profiles are, and which functions changed most.",
	.options = options,
	.demangles = true,
	.takes_pair = true,
};

static void print_changes(struct output *out, const change_list *changes, enum name_style style)
{
	static const char *const words[] = { [CHANGE_ADDED] = "added",
					     [CHANGE_REMOVED] = "removed",
					     [CHANGE_REHASHED] = "rehashed",
					     [CHANGE_GAINED] = "gained",
					     [CHANGE_LOST] = "lost" };

	for (size_t i = 0; i < changes->count; i++) {
		const struct change *change = &changes->items[i];
		double before = 100 * change->shares[0];
		double after = 100 * change->shares[1];

		put_format(&out->buffer, "%s\t%+.3f%%\t%.3f%%\t%.3f%%\t", words[change->kind],
			   after - before, before, after);
		put_styled_name(&out->buffer, style, &change->name);
		put_byte(&out->buffer, '\n');
		output_drain(out);
	}
}

static void print_renames(struct output *out, const rename_list *renames)
{
	for (size_t i = 0; i < renames->count; i++) {
		put_shown_name(&out->buffer, &renames->items[i].from);
		put_byte(&out->buffer, '\t');
		put_shown_name(&out->buffer, &renames->items[i].to);
		put_byte(&out->buffer, '\n');
		output_drain(out);
	}
}

static int compare(struct cli *cli, const struct profile *const both[2], bool cs,
		   struct similarity *similarity)
{
	for (int side = 0; cs && side < 2; side++)
		if (require_cs_counters(both[side],
					side ? "the second profile" : "the first profile",
					&cli->report) < 0)
			return -1;
	if (compare_profiles(both, cli->inputs.options.threads, similarity, &cli->report) < 0)
		return -1;
	if (cs)
		*similarity = (struct similarity){ .value = similarity->cs_value,
						   .weakest = PART_CS_COUNTERS,
						   .first = PART_CS_COUNTERS };
	return 0;
}

static int demangle_both(struct cli *cli, const struct profile *const both[2])
{
	demangler_ask_all(&cli->demangler, profile_names(both[0]));
	return demangle_all(&cli->demangler, profile_names(both[1]), &cli->report);
}

static void note_second_round(const struct similarity *similarity, struct report *report)
{
	const double printed_as_100 = 0.999995;

	if (similarity->skips_cs && similarity->cs_value < printed_as_100)
		report_note(
			report,
			"the context-sensitive counters were left out, and are %.3f%% similar; --cs compares them",
			100 * similarity->cs_value);
}

static int finish_at_gate(struct cli *cli, double percent, struct fraction gate)
{
	double least = 100 * (double)gate.numerator / (double)gate.denominator;

	if (cli_finish(cli, 0) != 0)
		return 1;
	return percent < least
		       ? cli_fail_gate("the similarity is %.3f%%, less than %g%%", percent, least)
		       : 0;
}

static int compare_classes(struct cli *cli, const struct context_options *heap,
			   struct fraction gate)
{
	const struct profile *both[2];
	double percent;

	if (cli_open(cli) < 0 || cli_merge_pair(cli, both) < 0 ||
	    print_class_changes(cli, both, heap, &percent) < 0)
		return cli_finish(cli, -1);
	return finish_at_gate(cli, percent, gate);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct fraction gate = { 0, 1 };
	const struct profile *both[2];
	struct similarity similarity;
	bool renames = false;
	bool cs = false;
	bool by_class = false;
	struct context_options heap = default_context_options();

	for (int key; (key = cli_option(cli)) != -1;) {
		if (key == RENAMES)
			renames = true;
		else if (key == CS)
			cs = true;
		else if (key == BY)
			by_class = cli_choice(cli, (const char *const[]){ "class" }, 1) == 0;
		else if (!take_context_option(cli, key, &heap))
			gate = cli_percentage(cli);
	}
	if (by_class && (renames || cs))
		cli_usage_error("--by class goes with neither --renames nor --cs");
	if (by_class)
		return compare_classes(cli, &heap, gate);
	if (heap.has_frames || heap.has_thresholds)
		cli_usage_error("--frames and the thresholds go with --by class");
	unsigned threads = cli->inputs.options.threads;

	if (cli_open(cli) < 0 || cli_merge_pair(cli, both) < 0 ||
	    compare(cli, both, cs, &similarity) < 0 || (!renames && demangle_both(cli, both) < 0))
		return cli_finish(cli, -1);
	/* The gate judges the figure as it is printed. */
	char figure[16];

	snprintf(figure, sizeof figure, "%.3f", 100 * similarity.value);
	if (renames) {
		rename_list pairs = find_renames(both, similarity.first, threads);

		print_renames(&cli->output, &pairs);
		free(pairs.items);
	} else {
		change_list changes =
			list_changes(both, similarity.weakest, &cli->demangler, threads);

		put_format(&cli->output.buffer, "similarity\t%s%%\n", figure);
		print_changes(&cli->output, &changes, cli->demangler.style);
		note_second_round(&similarity, &cli->report);
		free(changes.items);
	}
	return finish_at_gate(cli, strtod(figure, NULL), gate);
}
