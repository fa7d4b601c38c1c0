#include "compat/show/counters.h"

#include <inttypes.h>

#include "compat/advice.h"
#include "compat/globals.h"
#include "compat/show/counters_walk.h"
#include "format/instr/proftext_write.h"

static const struct {
	const char *sites, *results, *statistics;
} kind_titles[VALUE_KINDS] = {
	[VALUE_ICALL] = { "Indirect Call Site Count", "Indirect Target", "indirect call sites" },
	[VALUE_MEMOP] = { "Number of Memory Intrinsics Calls", "Memory Intrinsic Size",
			  "memory intrinsic calls sizes" },
	[VALUE_VTABLE] = { "Number of instrumented vtables", "VTable", "vtable" },
};

static const enum value_kind listed_kinds[VALUE_KINDS] = { VALUE_ICALL, VALUE_VTABLE, VALUE_MEMOP };

struct ranked_function {
	struct bytes name;
	uint64_t largest;
	size_t position; /* in the file */
};

/* How many sites have each number of values. */
typedef ARRAY(uint64_t) site_histogram;

struct lister {
	struct counter_walk walk;
	const struct listing *listing;
	struct output *output;
	struct buffer *out;
	bool starts_as_ir; /* LLVM goes by the first module of a raw file for all of them */
	struct counter_summary summary;
	size_t shown, below_cutoff;
	bool has_chosen;
	site_histogram sites[VALUE_KINDS];
	ARRAY(struct ranked_function) ranking;
	struct arena names;
};

static void put_total(struct buffer *out, const char *title, uint64_t number)
{
	put_string(out, title);
	put_string(out, ": ");
	put_decimal(out, number);
	put_byte(out, '\n');
}

static void put_line(struct buffer *out, const char *before, struct bytes text, const char *after)
{
	put_string(out, before);
	put_shown(out, text);
	put_string(out, after);
}

static void put_heading(struct lister *l, struct bytes name, const struct output_func *function)
{
	if (l->shown++ == 0)
		put_string(l->out, "Counters:\n");
	put_line(l->out, "  ", name, ":\n    Hash: ");
	put_hash(l->out, function->hash);
	put_string(l->out, "\n    Counters: ");
	put_decimal(l->out, function->array->length);
}

static void put_counts(struct lister *l, const struct counter_array *array)
{
	size_t first = l->starts_as_ir ? 0 : 1;

	put_string(l->out, "    Block counts: [");
	for (size_t i = first; i < array->length; i++) {
		if (i > first)
			put_string(l->out, ", ");
		put_decimal(l->out, array->counters[i]);
	}
	put_string(l->out, "]\n");
}

static void put_site(struct lister *l, const struct value *values, size_t count)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i].count;
	for (const struct value *value = values; value < values + count; value++) {
		double hundredfold = (double)value->count * 100;

		put_format(l->out, "\t[ %2u, ", value->site);
		if (value->kind == VALUE_MEMOP)
			put_format(l->out, "%4" PRIu64, value->key);
		else
			put_shown(l->out, name_table_resolve(&l->walk.names, value->key).text);
		put_format(l->out, ", %10" PRId64 " ] (%.2f%%)\n", (int64_t)value->count,
			   hundredfold / (double)max_u64(sum, 1));
	}
}

static void put_results(struct lister *l, const struct site_values *all, enum value_kind kind)
{
	size_t next = 0;

	put_format(l->out, "    %s Results:\n", kind_titles[kind].results);
	while (next < all->count && all->values[next].kind != kind)
		next++;
	for (unsigned site = 0; site < all->sites[kind]; site++) {
		size_t first = next;

		while (next < all->count && all->values[next].kind == kind &&
		       all->values[next].site == site)
			next++;
		ARRAY_EXTEND(l->sites[kind], next - first + 1);
		l->sites[kind].items[next - first]++;
		if (next > first)
			put_site(l, all->values + first, next - first);
	}
}

static bool shows_kind(const struct lister *l, const struct output_func *function,
		       enum value_kind kind)
{
	return l->listing->values[kind] && (kind != VALUE_MEMOP || function->values.sites[kind]);
}

static void put_details(struct lister *l, struct bytes name, const struct output_func *function)
{
	put_heading(l, name, function);
	put_byte(l->out, '\n');
	if (!l->starts_as_ir)
		put_total(l->out, "    Function count", function->array->counters[0]);
	for (const enum value_kind *kind = listed_kinds; kind < listed_kinds + VALUE_KINDS; kind++)
		if (shows_kind(l, function, *kind))
			put_format(l->out, "    %s: %u\n", kind_titles[*kind].sites,
				   function->values.sites[*kind]);
	if (l->listing->counts)
		put_counts(l, function->array);
	for (const enum value_kind *kind = listed_kinds; kind < listed_kinds + VALUE_KINDS; kind++)
		if (shows_kind(l, function, *kind))
			put_results(l, &function->values, *kind);
}

static void list_counted(struct lister *l, struct bytes name, const struct output_func *function,
			 bool chosen)
{
	const struct listing *listing = l->listing;
	uint64_t largest = 0;
	uint64_t sum = 0;

	counter_summary_add(&l->summary, function->array->counters, function->array->length);
	for (size_t i = 0; i < function->array->length; i++) {
		largest = max_u64(largest, function->array->counters[i]);
		sum += function->array->counters[i];
	}
	if (listing->covered) {
		if (largest)
			put_line(l->out, "", name, "\n");
	} else if (largest < listing->value_cutoff) {
		l->below_cutoff++;
		if (listing->below_cutoff) {
			put_line(l->out, "  ", name, ": ");
			put_format(l->out, "(Max = %" PRIu64 " Sum = %" PRIu64 ")\n", largest, sum);
		}
	} else if (!listing->below_cutoff) {
		if (listing->top || listing->hot_functions)
			ARRAY_PUSH(l->ranking,
				   (struct ranked_function){ arena_keep(&l->names, name), largest,
							     l->ranking.count });
		if (chosen)
			put_details(l, name, function);
	}
}

static void list_pseudo_counted(struct lister *l, struct bytes name,
				const struct output_func *function, bool chosen)
{
	if (l->listing->covered) {
		put_line(l->out, "", name, "\n");
	} else if (chosen) {
		put_heading(l, name, function);
		put_string(l->out, function->array->counters[0] == pseudo_count_value(PSEUDO_HOT)
					   ? "    <PseudoHot>\n"
					   : "    <PseudoWarm>\n");
	}
}

static void list_function(struct counter_walk *walk, struct bytes name,
			  const struct output_func *function)
{
	struct lister *l = (struct lister *)walk;
	const struct listing *listing = l->listing;

	if (walk->flags & FLAG_IR && hash_is_cs(function->hash) != listing->context_sensitive)
		return;
	bool chosen = listing->all_functions ||
		      (listing->function && bytes_find(name, listing->function) < name.len);

	l->has_chosen |= chosen;
	if (chosen && listing->text)
		proftext_put_function(l->out, name, function, &walk->names);
	else if (function->array->counters[0] > COUNTER_MAX)
		list_pseudo_counted(l, name, function, chosen);
	else
		list_counted(l, name, function, chosen);
	output_drain(l->output);
}

static void put_totals(struct lister *l)
{
	const struct counter_summary *summary = &l->summary;
	uint64_t cutoff = l->listing->value_cutoff;
	uint32_t flags = l->walk.flags;

	if (flags & FLAG_IR)
		put_format(l->out,
			   "Instrumentation level: IR  entry_first = %d  "
			   "instrument_loop_entries = %d\n",
			   (flags & FLAG_ENTRY) != 0, (flags & FLAG_LOOP) != 0);
	else
		put_string(l->out, "Instrumentation level: Front-end\n");
	if (l->listing->all_functions || l->listing->function)
		put_total(l->out, "Functions shown", l->shown);
	put_total(l->out, "Total functions", summary->functions);
	put_total(l->out, "Maximum function count", summary->largest_first);
	put_total(l->out, "Maximum internal block count", summary->largest_other);
	put_total(l->out, "Total number of blocks", summary->counts.counts);
	put_total(l->out, "Total count", summary->counts.total);
	if (cutoff)
		put_format(l->out,
			   "Number of functions with maximum count (< %" PRIu64 "): %zu\n"
			   "Number of functions with maximum count (>= %" PRIu64 "): %" PRIu64 "\n",
			   cutoff, l->below_cutoff, cutoff, summary->functions - l->below_cutoff);
}

static int compare_ranks(const void *left, const void *right)
{
	const struct ranked_function *a = left;
	const struct ranked_function *b = right;

	return a->largest != b->largest ? COMPARE(b->largest, a->largest)
					: COMPARE(a->position, b->position);
}

static void put_top(struct lister *l)
{
	put_format(l->out, "Top %" PRIu64 " functions with the largest internal block counts: \n",
		   l->listing->top);
	for (size_t i = 0; i < min_u64(l->listing->top, l->ranking.count); i++) {
		put_line(l->out, "  ", l->ranking.items[i].name, ", max count = ");
		put_decimal(l->out, l->ranking.items[i].largest);
		put_byte(l->out, '\n');
		output_drain(l->output);
	}
}

static void put_hot_functions(struct lister *l, uint64_t threshold)
{
	put_total(l->out, "# Hot count threshold", threshold);
	for (size_t i = 0; i < l->ranking.count && l->ranking.items[i].largest >= threshold; i++) {
		put_line(l->out, "", l->ranking.items[i].name, "\n");
		output_drain(l->output);
	}
}

static void put_statistics(struct lister *l, enum value_kind kind)
{
	const site_histogram *histogram = &l->sites[kind];
	uint64_t empty = histogram->count ? histogram->items[0] : 0;
	uint64_t used = 0;
	uint64_t values = 0;

	for (size_t i = 1; i < histogram->count; i++) {
		used += histogram->items[i];
		values += i * histogram->items[i];
	}
	put_format(l->out, "Statistics for %s profile:\n", kind_titles[kind].statistics);
	put_total(l->out, "  Total number of sites", empty + used);
	put_total(l->out, "  Total number of sites with values", used);
	put_total(l->out, "  Total number of profiled values", values);
	put_string(l->out, "  Value sites histogram:\n\tNumTargets, SiteCount\n");
	for (size_t i = 1; i < histogram->count; i++)
		if (histogram->items[i])
			put_format(l->out, "\t%zu, %" PRIu64 "\n", i, histogram->items[i]);
}

static void put_distribution(struct lister *l)
{
	const struct listing *listing = l->listing;
	size_t count = listing->shares.count;
	struct cutoff *cutoffs = allocate(count, sizeof *cutoffs);
	uint64_t least_hot;

	if (listing->hot_functions || listing->detailed_summary)
		summary_cutoffs_at(&l->summary.counts, listing->shares.items, count, cutoffs);
	ARRAY_SORT(l->ranking, compare_ranks);
	if (listing->top)
		put_top(l);
	if (listing->hot_functions &&
	    apply_threshold(llvm_globals()->hot, cutoffs, count, &least_hot))
		put_hot_functions(l, least_hot);
	for (size_t i = 0; l->shown && i < VALUE_KINDS; i++)
		if (listing->values[listed_kinds[i]])
			put_statistics(l, listed_kinds[i]);
	if (listing->detailed_summary)
		put_detailed_summary(l->out, cutoffs, count, l->summary.counts.counts);
	free(cutoffs);
}

static void put_traces(struct lister *l)
{
	const struct counter_walk *walk = &l->walk;

	put_format(l->out, "Temporal Profile Traces (samples=%zu seen=%" PRIu64 "):\n",
		   walk->traces.count, walk->traces_seen);
	for (size_t i = 0; i < walk->traces.count; i++) {
		const struct trace *trace = &walk->traces.items[i];

		put_format(l->out, "  Temporal Profile Trace %zu (weight=%" PRIu64 " count=%zu):\n",
			   i, trace->weight, trace->length);
		for (size_t at = 0; at < trace->length; at++)
			put_line(l->out, "    ",
				 name_table_resolve(&walk->names, trace->functions[at]).text, "\n");
		output_drain(l->output);
	}
}

static void put_ending(struct lister *l, const struct format *format)
{
	put_totals(l);
	put_distribution(l);
	if (l->listing->build_ids && (l->walk.build_ids.len || format == &indexed_format)) {
		put_string(l->out, "Binary IDs: \n");
		put_bytes(l->out, buffer_bytes(&l->walk.build_ids));
	}
	if (l->listing->version)
		put_total(l->out, "Profile version", l->walk.version);
	if (l->listing->traces)
		put_traces(l);
}

static int list(struct lister *l, struct cli *cli, struct profile_file *file)
{
	const struct listing *listing = l->listing;
	bool has_ending = !listing->text && !listing->covered;
	uint64_t hot_share = llvm_globals()->hot.share;

	if (has_ending && listing->hot_functions &&
	    listing->shares.items[listing->shares.count - 1] < hot_share)
		return report_fatal(&cli->report,
				    "--hot-func-list needs a cutoff of %" PRIu64 " or more",
				    hot_share);
	if (counter_walk_start(&l->walk, file) < 0)
		return -1;
	l->starts_as_ir = l->walk.flags & FLAG_IR;
	if (listing->text && l->starts_as_ir)
		put_string(l->out, ":ir\n");
	if (!listing->text && listing->below_cutoff)
		put_format(l->out,
			   "The list of functions with the maximum counter less than %" PRIu64
			   ":\n",
			   listing->value_cutoff);
	if (counter_walk_run(&l->walk, file) < 0)
		return -1;
	if (has_ending)
		put_ending(l, file->format);
	note_unless_matched(listing->function, l->has_chosen, &cli->report);
	return 0;
}

int show_counters(struct cli *cli, struct profile_file *file, const struct listing *listing)
{
	struct lister l = { .walk = { .visit = list_function,
				      .wants_values = listing->text || listing->traces,
				      .wants_traces = listing->traces },
			    .listing = listing,
			    .output = &cli->output,
			    .out = &cli->output.buffer };

	for (int kind = 0; kind < VALUE_KINDS; kind++)
		l.walk.wants_values |= listing->values[kind];
	int status = list(&l, cli, file);

	counter_walk_free(&l.walk);
	summary_free(&l.summary.counts);
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		free(l.sites[kind].items);
	free(l.ranking.items);
	arena_free(&l.names);
	return status;
}
