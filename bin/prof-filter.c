#include "driver/class_options.h"
#include "driver/cli.h"
#include "filter/run.h"

enum {
	KEEP = FIRST_LONG_OPTION,
	DROP,
	TYPE,
	MIN_COUNT,
	NONZERO,
	TOP,
	HOT,
	DEEP,
	LEAVE_COLD,
	CLASS
};

static const struct cli_option options[] = {
	{ 'e', NULL, "ERE", "keep the functions whose names match" },
	{ 'x', NULL, "ERE", "drop the functions whose names match" },
	{ KEEP, "keep", "FILE", "keep the functions that FILE lists" },
	{ DROP, "drop", "FILE", "drop the functions that FILE lists" },
	{ TYPE, "type", "LIST", "keep only lines of these types, such as func,icall" },
	{ MIN_COUNT, "min-count", "N", "keep functions whose largest count is at least N" },
	{ NONZERO, "nonzero", NULL, "keep functions that ran" },
	{ TOP, "top", "N", "keep the N functions with the largest sums" },
	{ HOT, "hot", "PERCENT", "keep the fewest functions that hold this share of all counts" },
	{ DEEP, "deep", NULL, "also drop them as inlined copies, call targets and frames" },
	{ LEAVE_COLD, "leave-cold", NULL,
	  "leave dropped functions in the symbol list, so clang treats them as cold" },
	{ CLASS, "class", "cold|notcold|hot", "keep the heap contexts of this class" },
	OPTION_COLD_LIFETIME,
	OPTION_COLD_DENSITY,
	OPTION_HOT_DENSITY,
	{ 0 },
};

static const struct cli_tool tool = {
	.name = "prof-filter",
	.operands = "[INPUT ...]",
	.summary = "Keep or drop functions, with all that belongs to them.",
	.options = options,
	.demangles = true,
	.writes_lines = true,
};

/* A list that cannot be read leaves its failure for cli_open to find. */
static void take_option(struct cli *cli, int key, struct filter *filter)
{
	struct selection *selection = &filter->selection;
	struct name_rules *rules = key == 'e' || key == KEEP ? &selection->keep : &selection->drop;
	struct report usage = { 0 };

	filter->by_count |= key == MIN_COUNT || key == NONZERO || key == TOP || key == HOT;
	switch (key) {
	case 'e':
	case 'x':
		rules_add_pattern(rules, cli->argument, &usage);
		break;
	case KEEP:
	case DROP:
		rules_add_list(rules, cli_file(cli), &cli->report);
		break;
	case TYPE:
		filter_add_types(filter, cli->argument, &usage);
		break;
	case MIN_COUNT:
	case NONZERO:
		filter->min_count = max_u64(filter->min_count,
					    key == NONZERO ? 1 : cli_number(cli, 0, UINT64_MAX));
		break;
	case TOP:
		filter->top = cli_number(cli, 0, UINT64_MAX);
		break;
	case HOT:
		filter->hot = cli_percentage(cli);
		break;
	case DEEP:
		filter->deep = true;
		break;
	default:
		filter->leaves_cold = true;
	}
	if (usage.failure)
		cli_usage_error("%s", usage.message);
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct filter filter = filter_for(&cli->printer.sink);
	struct class_filter by_class = class_filter_for(filter.next);
	bool has_thresholds = false;

	for (int key; (key = cli_option(cli)) != -1;) {
		has_thresholds |= is_threshold_option(key);
		if (key == CLASS)
			by_class.classes |= 1U << cli_choice(cli, heap_class_words, HEAP_CLASSES);
		else if (is_threshold_option(key))
			take_threshold_option(cli, key, &by_class.contexts.thresholds);
		else
			take_option(cli, key, &filter);
	}
	if (has_thresholds && !by_class.classes)
		cli_usage_error("--cold-lifetime and the density options need --class");
	int status = cli_open(cli) < 0 ? -1 : filter_inputs(cli, &filter, &by_class);

	class_filter_free(&by_class);
	filter_free(&filter);
	return cli_finish(cli, status);
}
