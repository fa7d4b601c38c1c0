#include "cover/answer.h"
#include "cover/each.h"
#include "cover/function_names.h"
#include "cover/gates.h"
#include "cover/rows.h"
#include "driver/cli.h"

enum {
	CHANGED = FIRST_LONG_OPTION,
	EACH,
	FORMAT,
	MCDC,
	MIN_BRANCHES,
	MIN_FUNCTIONS,
	MIN_LINES,
	MINIMIZE,
	MISMATCHED,
	PREFIX,
	TYPE,
};

static const struct cli_option options[] = {
	{ FORMAT, "format", "rows|lcov|report", "what to write (default: rows)" },
	{ TYPE, "type", "LIST", "the rows to print: line,branch,func (default), region, mcdc" },
	{ MCDC, "mcdc", NULL, "add the MC/DC columns to the report" },
	{ 'e', NULL, "ERE", "keep only the source files whose paths match" },
	{ 'x', NULL, "ERE", "leave out the source files whose paths match" },
	{ PREFIX, "prefix", "OLD=NEW", "replace the directory OLD in source paths with NEW" },
	{ CHANGED, "changed", "FILE",
	  "keep only the lines that this unified diff adds or changes" },
	{ MIN_LINES, "min-lines", "PERCENT", "fail if line coverage is lower" },
	{ MIN_BRANCHES, "min-branches", "PERCENT", "fail if branch coverage is lower" },
	{ MIN_FUNCTIONS, "min-functions", "PERCENT", "fail if function coverage is lower" },
	{ EACH, "each", NULL,
	  "print what each input alone covers, with its path as a last column" },
	{ MINIMIZE, "minimize", NULL, "list a small subset of the inputs that covers as much" },
	{ MISMATCHED, "mismatched", NULL,
	  "list the functions whose counts are from another build" },
	{ 0 },
};

static struct cli_tool tool = {
	.name = "prof-cover",
	.operands = "-b PROGRAM ... [INPUT ...]",
	.summary = "Show which lines, branches and functions of the source ran.",
	.options = options,
	.demangles = true,
	.covers = true,
};

static void take_option(struct cli *cli, int key, struct cover_request *request)
{
	static const char *const words[COVER_FORMATS] = { "rows", "lcov", "report" };

	switch (key) {
	case FORMAT:
		request->format = (enum cover_format)cli_choice(cli, words, COVER_FORMATS);
		break;
	case TYPE:
		if (!parse_row_types(cli->argument, &request->types))
			cli_usage_error(
				"--type: expected line, branch, func, region or mcdc, found \"%s\"",
				cli->argument);
		break;
	case EACH:
		request->judges_each = true;
		tool.writes_lines = true; /* rows go out before all inputs are known to be sound */
		break;
	case MINIMIZE:
		request->minimizes = true;
		break;
	case MCDC:
		request->shows_mcdc = true;
		break;
	case 'e':
	case 'x':
		if (path_rules_add_pattern(&request->paths, cli->argument, key == 'x',
					   &cli->report) < 0)
			cli_usage_error("%s", cli->report.message);
		break;
	case PREFIX:
		if (!path_rules_add_prefix(&request->paths, cli->argument))
			cli_usage_error("--prefix: expected OLD=NEW, found \"%s\"", cli->argument);
		break;
	case CHANGED:
		if (request->diff)
			cli_usage_error("--changed takes one diff");
		request->diff = cli_file(cli);
		break;
	case MIN_LINES:
		request->gates[PART_LINES] = cli_percentage(cli);
		break;
	case MIN_BRANCHES:
		request->gates[PART_BRANCHES] = cli_percentage(cli);
		break;
	case MIN_FUNCTIONS:
		request->gates[PART_FUNCTIONS] = cli_percentage(cli);
		break;
	default:
		request->lists_mismatched = true;
	}
}

static bool asks_about_sum(const struct cover_request *request)
{
	return request->format != COVER_ROWS || has_gates(request) || request->lists_mismatched;
}

static void complete_request(const struct cli *cli, struct cover_request *request)
{
	if (!cli->inputs.programs->list.count && !cli->report.failure)
		cli_usage_error("expected -b PROGRAM: only the program knows its source lines");
	if (request->judges_each && (request->minimizes || asks_about_sum(request)))
		cli_usage_error(
			"--each prints rows, and takes no other --format, nor --min-*, --minimize or --mismatched");
	if (request->minimizes && (request->types || asks_about_sum(request)))
		cli_usage_error(
			"--minimize prints paths, and takes no --format, --type, --min-* or --mismatched");
	if (request->types && request->format != COVER_ROWS)
		cli_usage_error("--type needs --format rows");
	if (request->lists_mismatched && (request->types || request->format != COVER_ROWS))
		cli_usage_error(
			"--mismatched has rows of its own, and takes no --type or --format");
	if (request->shows_mcdc && request->format != COVER_REPORT)
		cli_usage_error("--mcdc needs --format report; for rows, use --type mcdc");
	if (request->format == COVER_LCOV && cli->demangler.style == NAMES_SHORT)
		cli_usage_error(
			"--short-names would give overloads one name, which lcov takes for one function; use -C");
	if (!request->types)
		request->types = 1U << PART_LINES | 1U << PART_BRANCHES | 1U << PART_FUNCTIONS;
}

int main(int argc, char *argv[])
{
	struct cli *cli = cli_start(&tool, argc, argv);
	struct cover_request request = { .demangler = &cli->demangler };
	struct scope scope = { 0 };
	struct tally total[PARTS] = { 0 };

	for (int key; (key = cli_option(cli)) != -1;)
		take_option(cli, key, &request);
	complete_request(cli, &request);
	cli->inputs.options.mixes_bytes = true;
	int status = cli_open(cli);

	if (status == 0)
		status = scope_open(&scope, &request, &cli->inputs.programs->list, &cli->report);
	if (status == 0)
		status = demangle_scope(&scope, &cli->report);
	if (status == 0)
		status = request.judges_each ? cover_each(cli, &scope)
					     : cover_sum(cli, &scope, total);
	status = cli_finish(cli, status);
	if (status == 0)
		status = judge_gates(&scope, total);
	scope_close(&scope);
	path_rules_free(&request.paths);
	return status;
}
