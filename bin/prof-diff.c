#include "base/output_pieces.h"
#include "base/threads.h"
#include "contexts/context_report.h"
#include "driver/cli.h"
#include "driver/slices.h"
#include "ops/counter_diff.h"
#include "ops/renames.h"
#include "ops/similarity.h"

enum { MIN_SIMILARITY = FIRST_LONG_OPTION, RENAMES, CS, BY };

static const struct cli_option options[] = {
	{ MIN_SIMILARITY, "min-similarity", "PERCENT", "fail if they are less similar than this" },
	{ RENAMES, "renames", NULL, "print only a map of the functions that changed their names" },
	{ CS, "cs", NULL, "compare the counters from -fcs-profile-generate" },
	{ BY, "by", "class", "list the heap contexts that moved between cold, notcold and hot" },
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

enum { CHANGES_IN_PIECE = 1024 };

struct listing {
	const change_list *changes;
	enum name_style style;
};

/* As "%.3f%%\t", which is slow, and so is left only what is too near a tie to call. */
static void put_percent_field(struct buffer *out, double percent)
{
	const double margin = 1e-6;
	double raised = 1000 * percent + 0.5;
	unsigned rounded = (unsigned)raised;

	if (raised - rounded < margin || raised - rounded > 1 - margin) {
		put_format(out, "%.3f%%\t", percent);
		return;
	}
	put_decimal(out, rounded / 1000);
	put_byte(out, '.');
	for (unsigned unit = 100; unit; unit /= 10)
		put_byte(out, (int)('0' + rounded / unit % 10));
	put_string(out, "%\t");
}

static void put_changes(struct buffer *out, size_t piece, const void *context)
{
	static const char *const words[] = { [CHANGE_ADDED] = "added",
					     [CHANGE_REMOVED] = "removed",
					     [CHANGE_REHASHED] = "rehashed",
					     [CHANGE_GAINED] = "gained",
					     [CHANGE_LOST] = "lost" };
	const struct listing *listing = context;
	size_t end = (size_t)min_u64((piece + 1) * CHANGES_IN_PIECE, listing->changes->count);

	for (size_t i = piece * CHANGES_IN_PIECE; i < end; i++) {
		const struct change *change = &listing->changes->items[i];
		double before = 100 * change->shares[0];
		double after = 100 * change->shares[1];

		put_string(out, words[change->kind]);
		put_string(out, after < before ? "\t-" : "\t+");
		put_percent_field(out, gap_between(before, after));
		put_percent_field(out, before);
		put_percent_field(out, after);
		put_styled_name(out, listing->style, &change->name);
		put_byte(out, '\n');
	}
}

static void print_changes(struct cli *cli, double similarity, const change_list *changes)
{
	put_format(&cli->output.buffer, "similarity\t%.3f%%\n", 100 * similarity);
	output_pieces(&cli->output, (changes->count + CHANGES_IN_PIECE - 1) / CHANGES_IN_PIECE,
		      threads_for(changes->count, cli->inputs.options.threads), put_changes,
		      &(struct listing){ changes, cli->demangler.style });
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

static bool compare_slice(struct slice *slice, size_t group, void *groups)
{
	const struct profile *both[2];

	return slice_add_up(slice, both) &&
	       counter_diff_add((struct counter_diff *)groups + group, both);
}

/* Returns false, having printed nothing, if the whole profiles are needed. */
static bool print_from_slices(struct cli *cli, double *similarity)
{
	struct counter_diff groups[SLICE_GROUPS] = { 0 };
	change_list changes = { 0 };
	bool is_whole = cli_read_in_slices(cli, compare_slice, groups);

	if (is_whole) {
		*similarity = counter_diff_join(groups, SLICE_GROUPS, cli->inputs.options.threads,
						&changes);
		print_changes(cli, *similarity, &changes);
	}
	free(changes.items);
	for (size_t i = 0; i < SLICE_GROUPS; i++)
		counter_diff_free(&groups[i]);
	return is_whole;
}

static int finish_at_gate(struct cli *cli, double percent, struct fraction gate)
{
	double least = fraction_percent(gate);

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
		cli_usage_error(
			"--frames, --cold-lifetime and the density options need --by class");
	unsigned threads = cli->inputs.options.threads;

	if (cli_open(cli) < 0)
		return cli_finish(cli, -1);
	if (!renames && !cs && print_from_slices(cli, &similarity.value))
		return finish_at_gate(cli, printed_percent(100 * similarity.value), gate);
	if (cli_merge_pair(cli, both) < 0 || compare(cli, both, cs, &similarity) < 0 ||
	    (!renames && demangle_both(cli, both) < 0))
		return cli_finish(cli, -1);
	if (renames) {
		rename_list pairs = find_renames(both, similarity.first, threads);

		print_renames(&cli->output, &pairs);
		free(pairs.items);
	} else {
		change_list changes =
			list_changes(both, similarity.weakest, &cli->demangler, threads);

		print_changes(cli, similarity.value, &changes);
		note_second_round(&similarity, &cli->report);
		free(changes.items);
	}
	return finish_at_gate(cli, printed_percent(100 * similarity.value), gate);
}
