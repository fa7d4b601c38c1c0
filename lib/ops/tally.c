#include "ops/tally.h"

struct tallier {
	struct sink sink;
	const struct name_table *names;
	struct tally *tallies;
	bool skips_cs;
};

size_t own_counts(const struct record *record, const uint64_t **counts)
{
	*counts = record->mib                   ? &record->mib->values[MIB_ALLOC_COUNT]
		  : record->type == RECORD_FUNC ? record->counters
						: &record->count;
	if (record->type == RECORD_FUNC)
		return record->counter_count;
	return record->mib || (record->type == RECORD_SAMPLE && !record_is_inlined(record));
}

bool has_plain_counters(const struct profile *profile)
{
	const struct counter_store *store = profile_counters(profile);

	for (size_t name = 0; name < store->by_name.count; name++)
		for (const struct func *func = funcs_named(store, name); func; func = func->next)
			if (func->arrays && !func_is_cs(&func->arrays->traits, func->hash))
				return true;
	return false;
}

static int tally_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct tallier *tallier = (struct tallier *)sink;
	const uint64_t *counts;

	(void)report;
	if (record_kinds[record->type].subject != SUBJECT_FUNCTION || record->type == RECORD_SYMBOL)
		return 0;
	name_id id = name_table_find(tallier->names, &record->name);
	struct tally *tally = &tallier->tallies[id];
	bool is_summed = !(tallier->skips_cs && record->type == RECORD_FUNC &&
			   func_is_cs(&record->traits, record->hash));

	tally->name = name_at(tallier->names, id);
	for (size_t i = own_counts(record, &counts); i-- > 0;) {
		tally->sum = saturating_add(tally->sum, is_summed ? counts[i] : 0);
		/* A sample's total is no count of anything that ran. */
		tally->largest =
			max_u64(tally->largest, record->type == RECORD_SAMPLE
							? max_u64(record->head, counts[i] != 0)
							: counts[i]);
	}
	if (record->type == RECORD_LINE)
		tally->largest = max_u64(tally->largest, record->count);
	/* A mark of heat stands for counts that are large, or at least not zero. */
	if (record->type == RECORD_FUNC && record->traits.pseudo_count != NOT_PSEUDO) {
		tally->is_hot |= record->traits.pseudo_count == PSEUDO_HOT;
		tally->largest = max_u64(tally->largest, tally->is_hot ? COUNTER_MAX : 1);
	}
	return 0;
}

struct tally *tally_profile(const struct profile *profile, unsigned threads)
{
	struct tallier tallier = { { .put = tally_record },
				   profile_names(profile),
				   allocate_zeroed(name_table_size(profile_names(profile)),
						   sizeof(struct tally)),
				   has_plain_counters(profile) };

	profile_walk(profile, threads, &tallier.sink, NULL);
	return tallier.tallies;
}

static int compare_tallies(const void *left, const void *right)
{
	const struct tally *a = left;
	const struct tally *b = right;

	if (!a->name || !b->name)
		return COMPARE(!a->name, !b->name);
	if (a->is_hot != b->is_hot)
		return COMPARE(b->is_hot, a->is_hot);
	return a->sum != b->sum ? COMPARE(b->sum, a->sum) : name_compare(a->name, b->name);
}

void sort_tallies(struct tally *tallies, size_t count)
{
	qsort(tallies, count, sizeof *tallies, compare_tallies);
}
