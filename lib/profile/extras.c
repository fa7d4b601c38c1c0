#include "profile/extras.h"

struct extras *extras_of(struct counter_pool *pool, struct func *func)
{
	if (!func->extras)
		func->extras = arena_zeroed(&pool->arena, sizeof *func->extras);
	return func->extras;
}

/* Up to this many values are searched, so they never repeat a key. More are sorted in batches. */
enum { FEW_VALUES = 32 };

/* Returns whether a sum overflowed. */
static bool combine_values(struct extras *extras)
{
	struct value *values = extras->values;
	size_t kept = 1;
	bool overflowed = false;

	if (extras->value_count <= FEW_VALUES)
		return false;
	sort_values_by_key(values, extras->value_count);
	for (size_t i = 1; i < extras->value_count; i++) {
		struct value *last = &values[kept - 1];

		if (compare_value_keys(last, &values[i]) == 0)
			overflowed |= add_overflows(&last->count, values[i].count);
		else
			values[kept++] = values[i];
	}
	extras->value_count = kept;
	return overflowed;
}

/* What is outgrown in the arena is never used again, so only small arrays are there. */
static void grow_values(struct counter_pool *pool, struct extras *extras)
{
	enum { MOST_IN_ARENA = 4 };
	struct value *old = extras->values;

	pool->overflowed |= combine_values(extras);
	if (2 * extras->value_count < extras->capacity)
		return;
	if (extras->capacity > MOST_IN_ARENA) {
		extras->values = array_grow(old, &extras->capacity, 0, sizeof *old);
		return;
	}
	extras->capacity = extras->capacity ? 2 * extras->capacity : 2;
	if (extras->capacity > MOST_IN_ARENA) {
		extras->values = allocate(extras->capacity, sizeof *old);
		ARRAY_PUSH(pool->grown, extras);
	} else {
		extras->values = arena_allocate(&pool->arena, extras->capacity * sizeof *old);
	}
	if (old)
		memcpy(extras->values, old, extras->value_count * sizeof *old);
}

void extras_add_value(struct counter_pool *pool, struct extras *extras, const struct value *value)
{
	for (;; grow_values(pool, extras)) {
		for (size_t i = 0; extras->value_count <= FEW_VALUES && i < extras->value_count;
		     i++) {
			if (compare_value_keys(&extras->values[i], value) == 0) {
				pool->overflowed |=
					add_overflows(&extras->values[i].count, value->count);
				return;
			}
		}
		if (extras->value_count < extras->capacity) {
			extras->values[extras->value_count++] = *value;
			return;
		}
	}
}

static int attachment_rank(enum record_type type)
{
	return type == RECORD_BITMAP ? 0 : type == RECORD_UNIFORM ? 1 : 2;
}

static size_t attachment_size(enum record_type type, size_t length)
{
	return type == RECORD_UNIFORM ? length * sizeof(uint64_t) : length;
}

static void clear_attachment(struct attachment *at)
{
	memset(at->data, at->type == RECORD_UNIBITS ? 0xff : 0,
	       attachment_size(at->type, at->length));
}

struct attachment *attachment_of(struct counter_pool *pool, struct func *func,
				 enum record_type type, size_t length)
{
	struct attachment **link = &extras_of(pool, func)->attachments;

	while (*link &&
	       ((*link)->type != type ? attachment_rank((*link)->type) < attachment_rank(type)
				      : (*link)->length < length))
		link = &(*link)->next;
	if (*link && (*link)->type == type && (*link)->length == length)
		return *link;
	struct attachment *made =
		arena_allocate(&pool->arena, sizeof *made + attachment_size(type, length));

	*made = (struct attachment){ *link, type, length };
	clear_attachment(made);
	return *link = made;
}

void extras_add_bits(struct counter_pool *pool, struct func *func, enum record_type type,
		     struct bytes given)
{
	unsigned char *bits = (unsigned char *)attachment_of(pool, func, type, given.len)->data;

	for (size_t i = 0; i < given.len; i++)
		bits[i] = type == RECORD_BITMAP ? bits[i] | given.data[i] : bits[i] & given.data[i];
}

void extras_change_targets(struct counter_pool *pool, struct extras *extras,
			   uint64_t (*change)(void *context, uint64_t hash), void *context)
{
	struct extras old = *extras;
	bool changed = false;

	for (size_t i = 0; i < old.value_count; i++) {
		uint64_t key = old.values[i].key;

		if (key && old.values[i].kind != VALUE_MEMOP)
			old.values[i].key = change(context, key);
		changed |= old.values[i].key != key;
	}
	if (!changed)
		return;
	struct value *copy = allocate(old.value_count, sizeof *copy);

	memcpy(copy, old.values, old.value_count * sizeof *copy);
	extras->value_count = 0;
	for (size_t i = 0; i < old.value_count; i++)
		extras_add_value(pool, extras, &copy[i]);
	free(copy);
}

bool extras_finish(struct extras *extras)
{
	bool overflowed = combine_values(extras);

	sort_values(extras->values, extras->value_count);
	return overflowed;
}

void extras_free_grown(struct counter_pool *pool)
{
	for (size_t i = 0; i < pool->grown.count; i++)
		free(pool->grown.items[i]->values);
	free((void *)pool->grown.items);
	memset(&pool->grown, 0, sizeof pool->grown);
}

void extras_clear(struct extras *extras)
{
	extras->value_count = 0;
	for (struct attachment *at = extras->attachments; at; at = at->next)
		clear_attachment(at);
}
