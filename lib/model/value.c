#include "model/value.h"

static int compare_values(const void *left, const void *right)
{
	const struct value *a = left;
	const struct value *b = right;

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->site != b->site)
		return COMPARE(a->site, b->site);
	if (a->count != b->count)
		return COMPARE(b->count, a->count);
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->rank, b->rank);
}

void sort_values(struct value *values, size_t count)
{
	enum { FEW = 24 };

	if (count > FEW) {
		qsort(values, count, sizeof *values, compare_values);
		return;
	}
	for (size_t i = 1; i < count; i++) {
		struct value moved = values[i];
		size_t j = i;

		for (; j > 0 && compare_values(&values[j - 1], &moved) > 0; j--)
			values[j] = values[j - 1];
		values[j] = moved;
	}
}

static bool is_unknown_target(const struct value *value)
{
	return value->key == 0 && value->kind != VALUE_MEMOP;
}

void number_unknown_targets(struct value *values, size_t count)
{
	uint32_t rank = 0;

	for (size_t i = 0; i < count; i++) {
		if (i &&
		    (values[i].kind != values[i - 1].kind || values[i].site != values[i - 1].site))
			rank = 0;
		if (is_unknown_target(&values[i]))
			values[i].rank = ++rank;
	}
}

void rank_unknown_targets(struct value *values, size_t count)
{
	size_t first = 0;

	while (first < count && !is_unknown_target(&values[first]))
		first++;
	sort_values(values + first, count - first);
	number_unknown_targets(values + first, count - first);
}

struct record value_record(const struct record *func, const struct value *value,
			   const struct name *target)
{
	struct record record = record_beside(func, (enum record_type)(RECORD_ICALL + value->kind));

	record.site = value->site;
	record.count = value->count;
	if (value->kind == VALUE_MEMOP) {
		record.size = value->key;
	} else {
		record.names = target;
		record.name_count = 1;
		record.rank = value->rank;
	}
	return record;
}
