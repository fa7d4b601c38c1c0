#include "model/value.h"

static int compare_values(const void *left, const void *right)
{
	const struct value *a = left;
	const struct value *b = right;

	if (a->kind == b->kind && a->site == b->site && a->count != b->count)
		return COMPARE(b->count, a->count);
	return compare_value_keys(a, b);
}

/* Shell's sort. For the usual numbers it is much faster than qsort, which cannot inline. */
static inline __attribute__((always_inline)) void
sort_by(struct value *values, size_t count, int (*compare)(const void *, const void *))
{
	enum { MOST = 1024 };

	if (count > MOST) {
		qsort(values, count, sizeof *values, compare);
		return;
	}
	for (size_t gap = count / 8 | 1;; gap = gap / 3 | 1) {
		for (size_t i = gap; i < count; i++) {
			struct value moved = values[i];
			size_t j = i;

			for (; j >= gap && compare(&values[j - gap], &moved) > 0; j -= gap)
				values[j] = values[j - gap];
			values[j] = moved;
		}
		if (gap == 1)
			return;
	}
}

void sort_values(struct value *values, size_t count)
{
	sort_by(values, count, compare_values);
}

void sort_values_by_key(struct value *values, size_t count)
{
	sort_by(values, count, compare_value_keys);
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

enum record_type value_record_type(enum value_kind kind)
{
	static const enum record_type types[] = { [VALUE_ICALL] = RECORD_ICALL,
						  [VALUE_MEMOP] = RECORD_MEMOP,
						  [VALUE_VTABLE] = RECORD_VTABLE };

	_Static_assert(COUNT_OF(types) == VALUE_KINDS, "each kind has a type");
	return types[kind];
}

enum value_kind value_kind_of(enum record_type type)
{
	enum value_kind kind = 0;

	while (kind < VALUE_KINDS && value_record_type(kind) != type)
		kind++;
	return kind;
}
