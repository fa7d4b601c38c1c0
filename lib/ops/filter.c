#include "ops/filter.h"

#include "base/input.h"
#include "ops/function_stats.h"
#include "ops/prune.h"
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
static bool keeps_mentioned(struct filter *filter, const struct record *record)
{
	if (record->type == RECORD_ICALL)
		return name_is_unknown(record->names) || keeps_function(filter, record->names);
	if (record->type == RECORD_VTABLE)
		return name_is_unknown(record->names) ||
		       !selection_drops(&filter->selection, record->names);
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

static int filter_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct filter *filter = (struct filter *)sink;
	const struct record_kind *kind = &record_kinds[record->type];
	bool is_held = filter->deep && kind->family == FAMILY_SAMPLES;

	if (!is_held && !has_wanted_type(filter, record))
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

static bool keeps_entry(void *context, enum entry_kind kind, const struct name *name)
{
	struct filter *filter = context;

	return kind == ENTRY_VCALL ? !selection_drops(&filter->selection, name)
				   : keeps_function(filter, name);
}

/* Takes the samples that were held. */
struct pruning {
	struct filter by_type;
	struct pruner pruner;
};

static int put_pruned_samples(struct sink *sink, const struct sample_batch *batch,
			      struct report *report)
{
	struct pruning *p = (struct pruning *)sink;
	struct filter by_type = filter_for(p->by_type.next);

	by_type.types = p->by_type.types;
	return prune_samples(&p->pruner, batch, &by_type.sink, report);
}

int filter_finish(struct filter *filter, struct report *report)
{
	struct pruning p = { filter_for(filter->next),
			     { .keeps = keeps_entry, .context = filter } };

	if (!filter->held)
		return 0;
	adder_close(filter->adder);
	filter->adder = NULL;
	p.by_type.types = filter->types;
	p.by_type.sink.put_samples = put_pruned_samples;
	int status = profile_finish(filter->held, report) < 0
			     ? -1
			     : profile_walk(filter->held, 1, &p.by_type.sink, report);

	pruner_free(&p.pruner);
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

static void judge_counts(struct filter *filter, const struct profile *profile, unsigned threads)
{
	struct function_stats *stats = function_stats_of(profile, threads);
	size_t count = 0;

	for (size_t i = 0; i < name_table_size(profile_names(profile)); i++)
		if (stats[i].name && selection_keeps(&filter->selection, stats[i].name))
			stats[count++] = stats[i];
	sort_function_stats(stats, count);
	size_t hot = filter->hot.denominator ? count_hot(stats, count, filter->hot) : count;
	uint64_t left = filter->top;

	for (size_t i = 0; i < count; i++) {
		if ((i < hot || stats[i].is_hot) && left && stats[i].largest >= filter->min_count)
			left--;
		else
			name_table_add(&filter->cold, stats[i].name);
	}
	free(stats);
}

int filter_profile(struct filter *filter, const struct profile *profile, unsigned threads,
		   struct report *report)
{
	judge_counts(filter, profile, threads);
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
