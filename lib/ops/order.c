#include "ops/order.h"

#include "ops/partition.h"

/*
 * For the traces' weights times their lengths. A run's groups weigh up to four times as much,
 * and the rest of the range is for weights that are rounded up.
 */
#define MOST_STEPS ((uint64_t)1 << (WEIGHT_BITS - 4))

/* A trace as it is used: each function once, by its number among the order's names. */
struct run {
	uint32_t weight;
	ARRAY(name_id) functions;
};

struct function {
	struct name name;
	name_id id;
	uint64_t priority;
};

struct orderer {
	const struct order_request *request;
	struct name_table *names;
	struct keyset traced;
	ARRAY(name_id) ids;        /* of the traced; NO_NAME for those left out */
	ARRAY(size_t) latest_runs; /* by id: the last run that called it, counting from 1 */
	size_t unnamed, unwritable, escaped;
	struct run *runs; /* one for each trace */
	size_t run_count, longest;
};

/* Order files have no escapes, and # starts a comment. */
static bool fits_a_line(struct bytes name)
{
	return name.len && !memchr(name.data, '\n', name.len) && without_file(name).data[0] != '#';
}

static name_id add_name(struct orderer *orderer, uint64_t hash)
{
	struct name name = name_table_resolve(orderer->request->names, hash);

	if (!name_has_text(&name)) {
		orderer->unnamed++;
		return NO_NAME;
	}
	if (!fits_a_line(name.text)) {
		orderer->unwritable++;
		return NO_NAME;
	}
	if (orderer->request->by_symbol)
		name = name_of(without_file(name.text));
	orderer->escaped += has_controls(name.text);
	return name_table_add(orderer->names, &name);
}

static void add_run(struct orderer *orderer, const struct trace *trace, uint64_t divisor)
{
	/* Rounded up, so that no run loses all its weight. */
	struct run run = { .weight = (uint32_t)(trace->weight / divisor +
						(trace->weight % divisor != 0)) };
	size_t number = orderer->run_count + 1;

	ARRAY_RESERVE(run.functions, trace->length);
	for (size_t i = 0; i < trace->length; i++) {
		uint32_t traced = keyset_add(&orderer->traced, trace->functions[i]);

		if (!orderer->ids.items || traced == orderer->ids.count)
			ARRAY_PUSH(orderer->ids, add_name(orderer, trace->functions[i]));
		name_id id = orderer->ids.items[traced];

		if (id == NO_NAME)
			continue;
		ARRAY_EXTEND(orderer->latest_runs, (size_t)id + 1);
		if (orderer->latest_runs.items[id] != number)
			ARRAY_PUSH(run.functions, id);
		orderer->latest_runs.items[id] = number;
	}
	if (run.functions.count > orderer->longest)
		orderer->longest = run.functions.count;
	orderer->runs[orderer->run_count++] = run;
}

/* What brings the weights into range. */
static uint64_t weight_divisor(const struct order_request *request)
{
	uint64_t divisor = 1;
	uint64_t rests = 0;

	for (size_t i = 0; i < request->trace_count; i++) {
		const struct trace *trace = &request->traces[i];
		struct fraction share = { trace->length, MOST_STEPS };
		uint64_t rest;

		divisor = saturating_add(divisor, multiply_fraction(trace->weight, share, &rest));
		rests += rest;
	}
	return saturating_add(divisor, rests / MOST_STEPS);
}

static void orderer_free(struct orderer *orderer)
{
	for (size_t i = 0; i < orderer->run_count; i++)
		free(orderer->runs[i].functions.items);
	free(orderer->runs);
	free(orderer->ids.items);
	free(orderer->latest_runs.items);
	keyset_free(&orderer->traced);
}

static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left;
	const struct function *b = right;

	return a->priority != b->priority ? COMPARE(b->priority, a->priority)
					  : name_compare(&a->name, &b->name);
}

/* The order to start from: first those that many runs call early. */
static struct function *rank_functions(const struct orderer *orderer)
{
	size_t count = name_table_size(orderer->names);
	struct function *functions = allocate(count, sizeof *functions);

	for (name_id id = 0; id < count; id++)
		functions[id] = (struct function){ *name_at(orderer->names, id), id, 0 };
	for (const struct run *run = orderer->runs; run < orderer->runs + orderer->run_count; run++)
		for (size_t i = 0; i < run->functions.count; i++)
			functions[run->functions.items[i]].priority +=
				(uint64_t)run->weight * (orderer->longest - i);
	qsort(functions, count, sizeof *functions, compare_functions);
	return functions;
}

/* A run's groups are its first 2, 4, 7, 11... functions, and all of them. Returns 0 after that. */
static size_t next_prefix(const struct run *run, size_t length)
{
	size_t count = run->functions.count;

	return length < count ? (size_t)min_u64(length + length / 2 + 1, count) : 0;
}

/* Leave in starts[item] where its groups will end, and count the groups. */
static void measure_groups(const struct orderer *orderer, const uint32_t *items, struct grouping *g)
{
	for (const struct run *run = orderer->runs; run < orderer->runs + orderer->run_count; run++)
		for (size_t length = 1; (length = next_prefix(run, length)); g->group_count++)
			for (size_t i = 0; i < length; i++)
				g->starts[items[run->functions.items[i]]]++;
	for (size_t item = 0; item < g->item_count; item++)
		g->starts[item + 1] += g->starts[item];
}

/* A longer prefix stands for more moments of the run, so it weighs more. */
static void fill_groups(const struct orderer *orderer, const uint32_t *items, struct grouping *g)
{
	uint32_t group = 0;

	for (const struct run *run = orderer->runs; run < orderer->runs + orderer->run_count; run++)
		for (size_t length = 1; (length = next_prefix(run, length)); group++) {
			g->weights[group] = run->weight * (uint32_t)length;
			for (size_t i = 0; i < length; i++)
				g->groups[--g->starts[items[run->functions.items[i]]]] = group;
		}
}

/* The items are the ranked functions. */
static struct grouping group_functions(const struct orderer *orderer, const struct function *ranked)
{
	struct grouping g = { .item_count = name_table_size(orderer->names) };
	uint32_t *items = allocate(g.item_count, sizeof *items); /* by id */

	for (uint32_t item = 0; item < g.item_count; item++)
		items[ranked[item].id] = item;
	g.starts = allocate_zeroed(g.item_count + 1, sizeof *g.starts);
	measure_groups(orderer, items, &g);
	g.groups = allocate(g.starts[g.item_count], sizeof *g.groups);
	g.weights = allocate(g.group_count, sizeof *g.weights);
	fill_groups(orderer, items, &g);
	free(items);
	return g;
}

static void warn_of_omissions(const struct orderer *orderer, struct report *report)
{
	if (orderer->unnamed)
		report_warning(report, "left out %zu traced function%s known only by hash",
			       orderer->unnamed, plural(orderer->unnamed));
	if (orderer->unwritable)
		report_warning(report, "left out %zu name%s that an order file cannot hold",
			       orderer->unwritable, plural(orderer->unwritable));
	if (orderer->escaped)
		report_note(
			report,
			"escaped the control characters of %zu name%s, which a linker will not match",
			orderer->escaped, plural(orderer->escaped));
}

struct order order_functions(const struct order_request *request, struct report *report)
{
	struct order order = { 0 };
	struct orderer orderer = { .request = request, .names = &order.names };
	uint64_t divisor = weight_divisor(request);

	orderer.runs = allocate(request->trace_count, sizeof *orderer.runs);
	for (size_t i = 0; i < request->trace_count; i++)
		add_run(&orderer, &request->traces[i], divisor);
	warn_of_omissions(&orderer, report);
	size_t count = name_table_size(&order.names);
	struct function *ranked = rank_functions(&orderer);
	struct grouping grouping = group_functions(&orderer, ranked);
	uint32_t *row = allocate(count, sizeof *row);

	orderer_free(&orderer);
	partition(&grouping, request->threads, row);
	for (size_t position = 0; position < count; position++)
		keyset_add(&order.hashes, ranked[row[position]].name.hash);
	free(row);
	free(ranked);
	return order;
}

struct bytes order_name(const struct order *order, size_t position)
{
	return name_table_resolve(&order->names, order->hashes.keys.items[position]).text;
}

void order_free(struct order *order)
{
	keyset_free(&order->hashes);
	name_table_free(&order->names);
}

uint64_t page_fault_area(const struct order *order, const struct trace *trace, size_t per_page)
{
	struct keyset pages = { 0 };
	uint64_t area = 0;

	for (size_t i = 0; i < trace->length; i++) {
		uint32_t position = keyset_find(&order->hashes, trace->functions[i]);

		if (position == NO_KEY)
			continue;
		keyset_add(&pages, position / per_page);
		area += pages.keys.count;
	}
	keyset_free(&pages);
	return area;
}
