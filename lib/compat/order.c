#include "compat/order.h"

#include <inttypes.h>

#include "ops/order.h"

enum { FUNCTIONS_PER_PAGE = 32 };

static uint64_t test_traces;

static const struct llvm_option options[] = {
	{ "num-test-traces", "N", "keep the last N traces aside, and judge the order by them",
	  .number = &test_traces },
	{ 0 },
};

/* Keeps traces in the order of the file, which a profile would not. */
struct collector {
	struct sink sink;
	struct run_store runs;
	struct name_table names;
};

static int collect(struct sink *sink, const struct record *record, struct report *report)
{
	struct collector *collector = (struct collector *)sink;

	(void)report;
	if (record->type == RECORD_TRACE)
		runs_add(&collector->runs, &collector->names, record);
	else if (record->type == RECORD_FUNC)
		name_table_keep(&collector->names, &record->name);
	return 0;
}

static void put_header(struct buffer *out, const struct order *order, const struct run_store *runs,
		       size_t first_test)
{
	uint64_t area = 0;

	put_format(out, "# Ordered %zu functions\n", order_length(order));
	for (size_t i = first_test; i < runs->traces.count; i++)
		area += page_fault_area(order, &runs->traces.items[i], FUNCTIONS_PER_PAGE);
	if (first_test < runs->traces.count)
		put_format(out, "# Total area under the page fault curve: %e\n", (double)area);
	put_string(out, "# Warning: Mach-O may prefix symbols with \"_\" depending on the linkage "
			"and this output does not take that into account. Some post-processing may "
			"be required before passing to the linker via -order_file.\n");
}

/* The file of a static function, up to the first semicolon, goes in a comment above it. */
static void put_function(struct buffer *out, struct bytes name)
{
	const unsigned char *found = memchr(name.data, ';', name.len);
	size_t separator = found ? (size_t)(found - name.data) : name.len;

	if (separator + 1 < name.len) {
		if (separator > 0) {
			put_string(out, "# ");
			put_shown(out, bytes_of(name.data, separator));
			put_byte(out, '\n');
		}
		name = bytes_after(name, separator + 1);
	}
	put_shown(out, name);
	put_byte(out, '\n');
}

static int print_order(struct cli *cli, const struct collector *collector)
{
	size_t count = collector->runs.traces.count;

	if (test_traces && test_traces >= count)
		return report_fatal(&cli->report,
				    "--num-test-traces: expected fewer than the profile's %zu "
				    "trace%s, found %" PRIu64,
				    count, plural(count), test_traces);
	if (count == 0)
		report_warning(&cli->report, "the input has no traces: " HOW_TO_TRACE);
	struct order_request request = { .traces = collector->runs.traces.items,
					 .trace_count = count - (size_t)test_traces,
					 .names = &collector->names,
					 .threads = cli->inputs.options.threads };
	struct order order = order_functions(&request, &cli->report);

	put_header(&cli->output.buffer, &order, &collector->runs, request.trace_count);
	for (size_t position = 0; position < order_length(&order); position++) {
		put_function(&cli->output.buffer, order_name(&order, position));
		output_drain(&cli->output);
	}
	order_free(&order);
	return 0;
}

static int run(struct cli *cli, const struct llvm_arguments *arguments)
{
	struct collector collector = { .sink = { .put = collect, .trusts_version = true } };
	int status = add_input(cli, &cli->inputs.sources, arguments->operands.items[0]);

	if (status == 0)
		status = stream_inputs(&cli->inputs, &collector.sink, &cli->report);
	if (status == 0)
		status = print_order(cli, &collector);
	runs_free(&collector.runs);
	name_table_free(&collector.names);
	return status;
}

const struct llvm_command order_command = {
	"order", "FILE", "Print a linker order file from temporal traces.", options, 1, 1, run
};
