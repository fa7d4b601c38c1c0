#include "ops/function_stats.h"

#include <assert.h>

#include "ops/function_sum.h"

struct collector {
	struct sink sink;
	const struct name_table *names;
	struct function_stats *stats;
	unsigned parts;
};

static int add_record(struct sink *sink, const struct record *record, struct report *report)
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

struct function_stats *function_stats_of(const struct profile *profile, unsigned threads)
{
	const struct name_table *names = profile_names(profile);
	struct function_stats *stats = allocate_zeroed(name_table_size(names), sizeof *stats);
	struct collector collector = { { .put = add_record }, names, stats, summed_parts(profile) };

	profile_walk(profile, threads, &collector.sink, NULL);
	return stats;
}

static int compare_stats(const void *left, const void *right)
{
	const struct function_stats *a = left;
	const struct function_stats *b = right;

	assert(a->name && b->name);
	if (a->is_hot != b->is_hot)
		return COMPARE(b->is_hot, a->is_hot);
	return a->sum != b->sum ? COMPARE(b->sum, a->sum) : name_compare(a->name, b->name);
}

void sort_function_stats(struct function_stats *stats, size_t count)
{
	qsort(stats, count, sizeof *stats, compare_stats);
}
