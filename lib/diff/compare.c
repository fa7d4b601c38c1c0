#include "diff/compare.h"

#include "diff/listing.h"
#include "driver/merge.h"
#include "driver/slices.h"
#include "ops/counter_diff.h"
#include "ops/similarity.h"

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

static void note_skipped_cs(const struct similarity *similarity, struct report *report)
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

static int print_from_profiles(struct cli *cli, const struct diff_request *request, double *value)
{
	unsigned threads = cli->inputs.options.threads;
	const struct profile *both[2];
	struct similarity similarity;

	if (cli_merge_pair(cli, both) < 0 || compare(cli, both, request->cs, &similarity) < 0)
		return -1;
	*value = similarity.value;
	if (request->renames) {
		rename_list pairs = find_renames(both, similarity.first, threads);

		print_renames(&cli->output, &pairs);
		free(pairs.items);
		return 0;
	}
	if (demangle_both(cli, both) < 0)
		return -1;
	change_list changes = list_changes(both, similarity.weakest, &cli->demangler, threads);

	print_changes(cli, similarity.value, &changes);
	note_skipped_cs(&similarity, &cli->report);
	free(changes.items);
	return 0;
}

int print_diff(struct cli *cli, const struct diff_request *request, double *percent)
{
	if (request->by_class) {
		const struct profile *both[2];

		if (cli_merge_pair(cli, both) < 0)
			return -1;
		return print_class_changes(cli, both, &request->heap, percent);
	}
	double similarity;
	bool is_done = !request->renames && !request->cs && print_from_slices(cli, &similarity);

	if (!is_done && print_from_profiles(cli, request, &similarity) < 0)
		return -1;
	*percent = printed_percent(100 * similarity);
	return 0;
}
