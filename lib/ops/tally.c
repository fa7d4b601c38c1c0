#include "ops/tally.h"

struct tallier {
	struct sink sink;
	const struct name_table *names;
	struct tally *tallies;
};

static void count(struct tally *tally, uint64_t amount)
{
	tally->sum = saturating_add(tally->sum, amount);
	tally->largest = max_u64(tally->largest, amount);
}

static int tally_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct tallier *tallier = (struct tallier *)sink;

	(void)report;
	if (record_kinds[record->type].subject != SUBJECT_FUNCTION || record->type == RECORD_SYMBOL)
		return 0;
	name_id id = name_table_find(tallier->names, &record->name);
	struct tally *tally = &tallier->tallies[id];

	tally->name = name_at(tallier->names, id);
	if (record->type == RECORD_LINE)
		tally->largest = max_u64(tally->largest, record->count);
	if (record->type == RECORD_SAMPLE && record->own_frame + 1 == record->frame_count) {
		tally->sum = saturating_add(tally->sum, record->count);
		tally->largest = max_u64(tally->largest, max_u64(record->head, record->count != 0));
	}
	if (record->mib)
		count(tally, record->mib->values[MIB_ALLOC_COUNT]);
	if (record->type != RECORD_FUNC)
		return 0;
	/* A mark of heat stands for counts that are large, or at least not zero. */
	if (record->traits.heat != HEAT_COUNTED)
		tally->largest =
			max_u64(tally->largest, record->traits.heat == HEAT_HOT ? COUNTER_MAX : 1);
	for (size_t i = 0; i < record->counter_count; i++)
		count(tally, record->counters[i]);
	return 0;
}

struct tally *tally_profile(const struct profile *profile, unsigned threads)
{
	struct tallier tallier = { { .put = tally_record },
				   &profile->names,
				   allocate_zeroed(name_table_size(&profile->names),
						   sizeof(struct tally)) };

	profile_walk(profile, threads, &tallier.sink, NULL);
	return tallier.tallies;
}

static int compare_tallies(const void *left, const void *right)
{
	const struct tally *a = left;
	const struct tally *b = right;

	if (!a->name || !b->name)
		return COMPARE(!a->name, !b->name);
	return a->sum != b->sum ? COMPARE(b->sum, a->sum) : name_compare(a->name, b->name);
}

void sort_tallies(struct tally *tallies, size_t count)
{
	qsort(tallies, count, sizeof *tallies, compare_tallies);
}
