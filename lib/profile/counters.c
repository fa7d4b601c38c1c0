#include "profile/counters.h"

static struct func *new_func(struct counter_store *store, name_id name, uint64_t hash)
{
	struct func *func = arena_allocate(&store->arena, sizeof *func);

	*func = (struct func){ .hash = hash, .next = store->by_name.items[name], .name = name };
	return store->by_name.items[name] = func;
}

static struct func *index_same_name(struct counter_store *store, struct func *func)
{
	index_add(&store->same_name_index, hash_pair(func->hash, func->name),
		  store->same_name.count);
	ARRAY_PUSH(store->same_name, func);
	return func;
}

struct func *counters_func(struct counter_store *store, name_id name, uint64_t hash)
{
	ARRAY_EXTEND(store->by_name, (size_t)name + 1);
	struct func *first = store->by_name.items[name];

	if (!first)
		return new_func(store, name, hash);
	if (first->hash == hash)
		return first;
	if (!first->next)
		index_same_name(store, first);
	struct index_search search = index_search(&store->same_name_index, hash_pair(hash, name));

	for (uint32_t id; index_next(&search, &id);) {
		struct func *func = store->same_name.items[id];

		if (func->name == name && func->hash == hash)
			return func;
	}
	return index_same_name(store, new_func(store, name, hash));
}

static void merge_traits(struct func_traits *sum, const struct func_traits *traits)
{
	sum->flags |= traits->flags;
	if (sum->source_version < traits->source_version)
		sum->source_version = traits->source_version;
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (sum->sites[kind] < traits->sites[kind])
			sum->sites[kind] = traits->sites[kind];
}

struct counter_array *counters_array(struct counter_store *store, struct func *func,
				     const struct func_traits *traits, size_t length)
{
	struct counter_array **link = &func->arrays;

	func->bitmap_eras |= (uint8_t)version_bitmap_era(traits->source_version);
	while (*link && (*link)->length < length)
		link = &(*link)->longer;
	struct counter_array *array = *link;

	if (!array || array->length != length) {
		array = arena_zeroed(&store->arena, sizeof *array + length * sizeof(uint64_t));
		array->longer = *link;
		array->length = (uint32_t)length;
		array->traits = *traits;
		return *link = array;
	}
	merge_traits(&array->traits, traits);
	if (traits->pseudo_count < array->traits.pseudo_count) {
		array->traits.pseudo_count = traits->pseudo_count;
		memset(array->counters, 0, length * sizeof(uint64_t));
	}
	return traits->pseudo_count == array->traits.pseudo_count ? array : NULL;
}

static struct extras *extras_of(struct counter_store *store, struct func *func)
{
	if (!func->extras)
		func->extras = arena_zeroed(&store->arena, sizeof *func->extras);
	return func->extras;
}

static int compare_value_keys(const void *left, const void *right)
{
	const struct value *a = left;
	const struct value *b = right;

	if (a->key != b->key)
		return COMPARE(a->key, b->key);
	if (a->site != b->site)
		return COMPARE(a->site, b->site);
	return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->rank, b->rank);
}

/* Up to this many values are searched, so they never repeat a key. More are sorted in batches. */
enum { FEW_VALUES = 32 };

static void combine_values(struct extras *extras)
{
	struct value *values = extras->values;
	size_t kept = 1;

	if (extras->value_count <= FEW_VALUES)
		return;
	qsort(values, extras->value_count, sizeof *values, compare_value_keys);
	for (size_t i = 1; i < extras->value_count; i++) {
		struct value *last = &values[kept - 1];

		if (compare_value_keys(last, &values[i]) == 0)
			last->count = saturating_add(last->count, values[i].count);
		else
			values[kept++] = values[i];
	}
	extras->value_count = kept;
}

static void make_room_for_value(struct counter_store *store, struct extras *extras)
{
	const struct value *old = extras->values;

	combine_values(extras);
	if (2 * extras->value_count < extras->capacity)
		return;
	extras->capacity = extras->capacity ? 2 * extras->capacity : 2;
	extras->values = arena_allocate(&store->arena, extras->capacity * sizeof *old);
	if (old)
		memcpy(extras->values, old, extras->value_count * sizeof *old);
}

static bool add_to_known_value(struct extras *extras, const struct value *value)
{
	for (size_t i = 0; extras->value_count <= FEW_VALUES && i < extras->value_count; i++) {
		struct value *known = &extras->values[i];

		if (compare_value_keys(known, value) == 0) {
			known->count = saturating_add(known->count, value->count);
			return true;
		}
	}
	return false;
}

void counters_add_value(struct counter_store *store, struct func *func, const struct value *value)
{
	struct extras *extras = extras_of(store, func);

	while (!add_to_known_value(extras, value)) {
		if (extras->value_count < extras->capacity) {
			extras->values[extras->value_count++] = *value;
			return;
		}
		make_room_for_value(store, extras);
	}
}

static struct attachment *attachment_of(struct counter_store *store, struct func *func,
					enum record_type type, size_t length)
{
	struct attachment **link = &extras_of(store, func)->attachments;

	while (*link && ((*link)->type != type ? (*link)->type < type : (*link)->length < length))
		link = &(*link)->next;
	if (*link && (*link)->type == type && (*link)->length == length)
		return *link;
	size_t size = type == RECORD_UNIFORM ? length * sizeof(uint64_t) : length;
	struct attachment *made = arena_allocate(&store->arena, sizeof *made + size);

	*made = (struct attachment){ *link, type, length };
	memset(made->data, type == RECORD_UNIBITS ? 0xff : 0, size);
	return *link = made;
}

void counters_attach(struct counter_store *store, struct func *func, const struct record *record)
{
	size_t length = record->type == RECORD_UNIFORM ? record->counter_count : record->bytes.len;
	uint64_t *data = attachment_of(store, func, record->type, length)->data;
	unsigned char *bits = (unsigned char *)data;

	if (record->type == RECORD_UNIFORM)
		add_counters(data, record->counters, length);
	for (size_t i = 0; i < record->bytes.len; i++) {
		if (record->type == RECORD_BITMAP)
			bits[i] |= record->bytes.data[i];
		else
			bits[i] &= record->bytes.data[i];
	}
}

static inline void add_to_func(struct counter_store *store, struct func *func,
			       const struct record *record, uint64_t target)
{
	if (record->type == RECORD_FUNC) {
		struct counter_array *array =
			counters_array(store, func, &record->traits, record->counter_count);

		if (array)
			add_counters(array->counters, record->counters, array->length);
	} else if (record->type <= RECORD_VTABLE) {
		struct value value = { record->name_count ? target : record->size, record->count,
				       record->rank, (uint16_t)record->site,
				       (uint8_t)(record->type - RECORD_ICALL) };

		counters_add_value(store, func, &value);
	} else {
		counters_attach(store, func, record);
	}
}

void counters_add(struct counter_store *store, struct name_table *names,
		  const struct record *record)
{
	name_id name = name_table_add(names, &record->name);

	if (record->type == RECORD_VTNAME) {
		keyset_add(&store->vtable_names, name);
		return;
	}
	uint64_t target = record->name_count ? name_table_keep(names, record->names) : 0;

	add_to_func(store, counters_func(store, name, record->hash), record, target);
}

void counters_add_run(struct counter_store *store, struct name_table *names,
		      const struct record *records, size_t count)
{
	_Static_assert((int)LONGEST_RUN <= (int)NAME_BATCH, "the names of a run are one batch");
	struct bytes subjects[LONGEST_RUN] = { 0 };
	struct bytes targets[LONGEST_RUN];
	uint64_t target_hashes[LONGEST_RUN];
	name_id ids[LONGEST_RUN];
	uint8_t subject_of[LONGEST_RUN];
	size_t subject_count = 0;
	size_t target_count = 0;

	for (size_t i = 0; i < count; i++) {
		if (i == 0 || records[i].type == RECORD_FUNC ||
		    !bytes_equal(records[i].name.text, records[i - 1].name.text))
			subjects[subject_count++] = records[i].name.text;
		subject_of[i] = (uint8_t)(subject_count - 1);
		if (records[i].name_count)
			targets[target_count++] = records[i].names->text;
	}
	name_table_add_texts(names, subjects, subject_count, ids);
	counters_prefetch(store, ids, subject_count);
	name_table_keep_texts(names, targets, target_count, target_hashes);
	for (size_t i = 0, target = 0; i < count; target += records[i++].name_count)
		add_to_func(store, counters_func(store, ids[subject_of[i]], records[i].hash),
			    &records[i], records[i].name_count ? target_hashes[target] : 0);
}

void counters_add_func(struct counter_store *store, name_id name, const struct func *other)
{
	struct func *func = counters_func(store, name, other->hash);

	func->bitmap_eras |= other->bitmap_eras;
	for (const struct counter_array *given = other->arrays; given; given = given->longer) {
		struct counter_array *array =
			counters_array(store, func, &given->traits, given->length);

		if (array)
			add_counters(array->counters, given->counters, array->length);
	}
	if (!other->extras)
		return;
	for (size_t i = 0; i < other->extras->value_count; i++)
		counters_add_value(store, func, &other->extras->values[i]);
	for (const struct attachment *a = other->extras->attachments; a; a = a->next) {
		struct record record = attachment_record(&(struct record){ 0 }, a);

		counters_attach(store, func, &record);
	}
}

void counters_move(struct counter_store *store, name_id from, name_id to)
{
	for (const struct func *func = funcs_named(store, from); func; func = func->next)
		counters_add_func(store, to, func);
	counters_drop(store, from);
}

static int compare_same_name(const void *left, const void *right)
{
	const struct func *a = *(struct func *const *)left;
	const struct func *b = *(struct func *const *)right;

	return a->name != b->name ? COMPARE(a->name, b->name) : COMPARE(a->hash, b->hash);
}

static void order_same_name(struct counter_store *store)
{
	struct func *later = NULL;

	ARRAY_SORT(store->same_name, compare_same_name);
	for (size_t i = store->same_name.count; i-- > 0;) {
		struct func *func = store->same_name.items[i];

		if (!store->by_name.items[func->name])
			continue;
		func->next = later && later->name == func->name ? later : NULL;
		store->by_name.items[func->name] = later = func;
	}
}

unsigned counters_finish(struct counter_store *store)
{
	unsigned eras = 0;

	order_same_name(store);
	for (size_t name = 0; name < store->by_name.count; name++) {
		for (struct func *func = store->by_name.items[name]; func; func = func->next) {
			struct extras *extras = func->extras;

			if (!extras)
				continue;
			combine_values(extras);
			sort_values(extras->values, extras->value_count);
			if (extras->attachments && extras->attachments->type == RECORD_BITMAP)
				eras |= func->bitmap_eras;
		}
	}
	return eras;
}

void counters_reset(struct counter_store *store)
{
	arena_reset(&store->arena);
	store->by_name.count = store->same_name.count = 0;
	index_reset(&store->same_name_index);
	keyset_free(&store->vtable_names);
}

void counters_free(struct counter_store *store)
{
	arena_free(&store->arena);
	free((void *)store->by_name.items);
	free((void *)store->same_name.items);
	index_free(&store->same_name_index);
	keyset_free(&store->vtable_names);
	*store = (struct counter_store){ 0 };
}
