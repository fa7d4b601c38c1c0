#include "ops/leaders.h"

static void drop_trailing(struct leaders *leaders)
{
	struct scores *scores = &leaders->scores;

	ARRAY_SORT(scores->rows, compare_scores);
	if (!leaders->limit || scores->rows.count <= leaders->limit)
		return;
	scores->unlisted += scores->rows.count - (size_t)leaders->limit;
	scores->rows.count = (size_t)leaders->limit;
	leaders->last = scores->rows.items[scores->rows.count - 1];
}

static void offer(struct leaders *leaders, struct score row)
{
	struct scores *scores = &leaders->scores;

	if (name_has_text(&leaders->last.name) && compare_scores(&row, &leaders->last) > 0) {
		scores->unlisted++;
		return;
	}
	row.name.text = arena_keep(&scores->labels.texts, row.name.text);
	ARRAY_PUSH(scores->rows, row);
	if (leaders->limit && scores->rows.count / 2 > leaders->limit)
		drop_trailing(leaders);
}

static uint64_t add_array(uint64_t amount, const struct counter_array *array, enum measure measure)
{
	for (size_t i = 0; i < (measure == BY_ENTRY ? 1 : array->length); i++)
		amount = measure == BY_MAX ? max_u64(amount, array->counters[i])
					   : saturating_add(amount, array->counters[i]);
	return amount;
}

bool leaders_add(struct leaders *leaders, const struct profile *slice)
{
	const struct name_table *names = profile_names(slice);
	const struct counter_store *store = profile_counters(slice);

	if (profile_has_part(slice, PART_CS_COUNTERS))
		return false;
	for (name_id id = 0; id < name_table_size(names); id++) {
		struct score row = { .name = *name_at(names, id) };

		for (const struct func *func = funcs_named(store, id); func; func = func->next)
			for (const struct counter_array *a = func->arrays; a; a = a->longer)
				row.amount = add_array(row.amount, a, leaders->measure);
		leaders->scores.total = saturating_add(leaders->scores.total, row.amount);
		if (funcs_named(store, id))
			offer(leaders, row);
	}
	return true;
}

struct scores leaders_join(struct leaders *groups, size_t count)
{
	struct leaders all = { .limit = groups->limit };

	for (size_t i = 0; i < count; i++) {
		struct scores *group = &groups[i].scores;

		all.scores.total = saturating_add(all.scores.total, group->total);
		all.scores.unlisted += group->unlisted;
		for (size_t row = 0; row < group->rows.count; row++)
			offer(&all, group->rows.items[row]);
		scores_free(group);
	}
	drop_trailing(&all);
	return all.scores;
}
