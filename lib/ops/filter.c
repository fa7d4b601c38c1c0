#include "ops/filter.h"

#include "base/input.h"
#include "ops/function_sum.h"
#include "profile/adder.h"

static bool keeps_function(struct filter *filter, const struct name *name)
{
	return name_table_find(&filter->cold, name) == NO_NAME &&
	       selection_keeps(&filter->selection, name);
}

/* Without the functions of a trace, or the callees, that are not kept. */
static int put_pruned(struct filter *filter, const struct record *record, struct report *report)
{
	struct record pruned = *record;

	filter->kept_names.count = 0;
	for (size_t i = 0; i < record->name_count; i++)
		if (keeps_function(filter, &record->names[i]))
			ARRAY_PUSH(filter->kept_names, record->names[i]);
	pruned.names = filter->kept_names.items;
	pruned.name_count = filter->kept_names.count;
	return pruned.name_count || pruned.type != RECORD_TRACE
		       ? sink_put(filter->next, &pruned, report)
		       : 0;
}

/* A vtable is no function, so only a rule that drops it by name reaches it. */
static bool keeps_target(struct filter *filter, const struct name *name, bool is_vtable)
{
	return is_vtable ? !selection_drops(&filter->selection, name)
			 : keeps_function(filter, name);
}

static bool keeps_mentioned(struct filter *filter, const struct record *record)
{
	if (record->type == RECORD_ICALL || record->type == RECORD_VTABLE)
		return name_is_unknown(record->names) ||
		       keeps_target(filter, record->names, record->type == RECORD_VTABLE);
	return record_kinds[record->type].subject != SUBJECT_DATA ||
	       !selection_drops(&filter->selection, &record->name);
}

/* A stack with a frame cut out would match nothing, so its frames decide on all of it. */
static int filter_heap_stack(struct filter *filter, const struct record *record,
			     struct report *report)
{
	bool wanted = selection_keeps(&filter->selection, &record->name);

	if (name_table_find(&filter->cold, &record->name) != NO_NAME ||
	    selection_drops(&filter->selection, &record->name))
		return 0;
	for (size_t i = 0; i < record->frame_count; i++) {
		if (selection_drops(&filter->selection, &record->frames[i].name))
			return 0;
		wanted = wanted || selection_keeps(&filter->selection, &record->frames[i].name);
	}
	return wanted ? put_pruned(filter, record, report) : 0;
}

static bool has_wanted_type(const struct filter *filter, const struct record *record)
{
	return !filter->types || filter->types >> record->type & 1;
}

static int hold_sample(struct filter *filter, const struct record *record, struct report *report)
{
	for (size_t i = 0; i < record->own_frame; i++)
		if (selection_drops(&filter->selection, &record->frames[i].name))
			return 0;
	if (!filter->held) {
		filter->held = profile_new(false, NULL);
		filter->adder = adder_open(filter->held, 1);
	}
	return sink_put(filter->adder, record, report);
}

/* Show the rules the names that another rule may hide, lest they seem to match nothing. */
static void show_names(struct filter *filter, const struct record *record, bool is_passed_over)
{
	const struct record_kind *kind = &record_kinds[record->type];
	bool (*judge)(struct selection *, const struct name *) =
		kind->family == FAMILY_HEAP ? selection_keeps : selection_drops;

	if (is_passed_over && kind->subject == SUBJECT_FUNCTION)
		selection_keeps(&filter->selection, &record->name);
	if (!filter->deep)
		return;
	for (size_t i = 0; i < record->frame_count; i++)
		judge(&filter->selection, &record->frames[i].name);
	for (size_t i = 0; i < record->name_count; i++)
		judge(&filter->selection, &record->names[i]);
}

static int filter_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct filter *filter = (struct filter *)sink;
	const struct record_kind *kind = &record_kinds[record->type];
	bool is_held = filter->deep && kind->family == FAMILY_SAMPLES;
	bool is_passed_over = !is_held && !has_wanted_type(filter, record);

	filter->met_contexts |= record->type == RECORD_ALLOC;
	show_names(filter, record, is_passed_over);
	if (is_passed_over)
		return 0;
	if (filter->deep && kind->family == FAMILY_HEAP)
		return filter_heap_stack(filter, record, report);
	if (kind->subject == SUBJECT_FUNCTION &&
	    !(record->type == RECORD_SYMBOL && filter->leaves_cold) &&
	    !keeps_function(filter, &record->name))
		return 0;
	if (is_held)
		return hold_sample(filter, record, report);
	if (filter->deep && record->type == RECORD_TRACE)
		return put_pruned(filter, record, report);
	if (filter->deep && !keeps_mentioned(filter, record))
		return 0;
	return sink_put(filter->next, record, report);
}

enum verdict { UNASKED, KEPT, REMOVED };

/* Takes dropped functions out of the held samples. The nodes above one lose its total. */
struct pruner {
	struct relay relay;
	struct filter *filter;
	ARRAY(uint8_t) verdicts; /* two for each name id: as a function, and as a vtable */
	entry_list out;
};

static bool keeps_entry(struct pruner *p, const struct name_table *names,
			const struct sample_entry *entry)
{
	if (entry->kind == ENTRY_LINE)
		return true;
	bool is_vtable = entry->kind == ENTRY_VCALL;
	uint8_t *verdict = &p->verdicts.items[2 * (size_t)entry->name + is_vtable];

	if (*verdict == UNASKED)
		*verdict = keeps_target(p->filter, name_at(names, entry->name), is_vtable)
				   ? KEPT
				   : REMOVED;
	return *verdict == KEPT;
}

/* Returns the total of what it removed. */
static uint64_t prune_node(struct pruner *p, const struct name_table *names,
			   const struct sample_entry *node)
{
	size_t position =
		open_node(&p->out, node->location, node->name, node->count, *details_of(node));
	uint64_t removed = 0;

	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_NODE)
			removed = saturating_add(removed, keeps_entry(p, names, entry)
								  ? prune_node(p, names, entry)
								  : entry->count);
		else if (keeps_entry(p, names, entry))
			ARRAY_PUSH(p->out, *entry);
	}
	close_node(&p->out, position);
	p->out.items[position].count -= min_u64(removed, node->count);
	return removed;
}

static int prune_samples(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	struct pruner *p = (struct pruner *)sink;
	struct sample_batch pruned = *batch;

	ARRAY_EXTEND(p->verdicts, 2 * name_table_size(batch->names));
	p->out.count = 0;
	EACH_ENTRY (tree, batch->trees)
		prune_node(p, batch->names, tree);
	pruned.trees = range_of(&p->out);
	return sink_put_samples(p->relay.next, &pruned, report);
}

int filter_finish(struct filter *filter, struct report *report)
{
	struct filter by_type = filter_for(filter->next);
	struct pruner p = { relay(&by_type.sink), .filter = filter };

	if (!filter->held)
		return 0;
	adder_close(filter->adder);
	filter->adder = NULL;
	if (profile_finish(filter->held, report) < 0)
		return -1;
	by_type.types = filter->types;
	p.relay.sink.put_samples = prune_samples;
	int status = profile_walk(filter->held, 1, &p.relay.sink, report);

	free(p.out.items);
	free(p.verdicts.items);
	return status;
}

struct filter filter_for(struct sink *next)
{
	return (struct filter){ .sink = { .put = filter_record }, .next = next, .top = UINT64_MAX };
}

int filter_add_types(struct filter *filter, const char *list, struct report *report)
{
	for (struct bytes rest = bytes_of_string(list), word; bytes_split(&rest, ',', &word);) {
		enum record_type type = record_type_of(trim_blanks(word));

		if (type == RECORD_TYPES)
			return report_fatal(report, "unknown type \"%s\"", excerpt(word).text);
		filter->types |= 1U << type;
	}
	return 0;
}

struct function_stats {
	const struct name *name; /* null if the name has no function's records */
	uint64_t sum, largest;   /* saturating */
	bool is_hot;             /* it has the pseudo count "hot" */
};

struct collector {
	struct sink sink;
	const struct name_table *names;
	struct function_stats *stats;
	unsigned parts;
};

static int collect_stats(struct sink *sink, const struct record *record, struct report *report)
{
	struct collector *collector = (struct collector *)sink;
	const uint64_t *terms;

	(void)report;
	if (record_kinds[record->type].subject != SUBJECT_FUNCTION || record->type == RECORD_SYMBOL)
		return 0;
	name_id id = name_table_find(collector->names, &record->name);
	struct function_stats *stats = &collector->stats[id];

	stats->name = name_at(collector->names, id);
	for (size_t i = sum_terms(record, collector->parts, &terms); i-- > 0;)
		stats->sum = saturating_add(stats->sum, terms[i]);
	/* A sample's total is not how often anything ran; it shows only that something did. */
	for (size_t i = sum_terms(record, ~0U, &terms); i-- > 0;)
		stats->largest =
			max_u64(stats->largest, record->type == RECORD_SAMPLE
							? max_u64(record->head, terms[i] != 0)
							: terms[i]);
	if (record->type == RECORD_LINE)
		stats->largest = max_u64(stats->largest, record->count);
	/* A pseudo count stands for counts that are large, or at least not zero. */
	if (record->type == RECORD_FUNC && record->traits.pseudo_count != NOT_PSEUDO) {
		stats->is_hot |= record->traits.pseudo_count == PSEUDO_HOT;
		stats->largest = max_u64(stats->largest, stats->is_hot ? COUNTER_MAX : 1);
	}
	return 0;
}

/* Hot ones first, then by falling sum, then by name. */
static int compare_stats(const void *left, const void *right)
{
	const struct function_stats *a = left;
	const struct function_stats *b = right;

	if (a->is_hot != b->is_hot)
		return COMPARE(b->is_hot, a->is_hot);
	return a->sum != b->sum ? COMPARE(b->sum, a->sum) : name_compare(a->name, b->name);
}

/* How many of the sorted functions it takes to reach a share of their total. */
static size_t count_hot(const struct function_stats *stats, size_t count, struct fraction share)
{
	unsigned shift = 0;
	uint64_t total = 0;
	uint64_t remainder;
	size_t hot = 0;

	for (size_t i = 0; i < count; i++)
		total = saturating_add(total, stats[i].sum);
	if (total == UINT64_MAX) {
		shift = 32;
		total = 0;
		for (size_t i = 0; i < count; i++)
			total += stats[i].sum >> shift;
	}
	uint64_t wanted = multiply_fraction(total, share, &remainder);

	wanted += remainder != 0;
	for (uint64_t sum = 0; sum < wanted; hot++)
		sum += stats[hot].sum >> shift;
	return hot;
}

int filter_profile(struct filter *filter, const struct profile *profile, unsigned threads,
		   struct report *report)
{
	const struct name_table *names = profile_names(profile);
	struct function_stats *stats = allocate_zeroed(name_table_size(names), sizeof *stats);
	struct collector collector = {
		{ .put = collect_stats }, names, stats, summed_parts(profile)
	};
	size_t count = 0;

	profile_walk(profile, threads, &collector.sink, NULL);
	for (size_t i = 0; i < name_table_size(names); i++)
		if (stats[i].name && selection_keeps(&filter->selection, stats[i].name))
			stats[count++] = stats[i];
	qsort(stats, count, sizeof *stats, compare_stats);
	size_t hot = filter->hot.denominator ? count_hot(stats, count, filter->hot) : count;
	uint64_t left = filter->top;

	for (size_t i = 0; i < count; i++) {
		if ((i < hot || stats[i].is_hot) && left && stats[i].largest >= filter->min_count)
			left--;
		else
			name_table_add(&filter->cold, stats[i].name);
	}
	free(stats);
	return profile_walk(profile, threads, &filter->sink, report);
}

void filter_free(struct filter *filter)
{
	selection_free(&filter->selection);
	name_table_free(&filter->cold);
	free(filter->kept_names.items);
	if (filter->adder)
		adder_close(filter->adder);
	profile_free(filter->held);
}
