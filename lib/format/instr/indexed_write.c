#include "format/instr/indexed_write.h"

#include "base/threads.h"
#include "format/heap/section.h"
#include "format/instr/indexed.h"
#include "format/instr/output_func.h"
#include "format/ondisk/name_chunks.h"
#include "profile/summary.h"

/* What one thread has found in a range of names. */
struct scan {
	struct counter_summary summaries[2]; /* plain, context-sensitive */
	struct table_entry *entries;         /* within the table's */
	size_t count;
};

struct writer {
	const struct profile *profile;
	const struct name_table *names;
	const struct counter_store *counters;
	const struct instr_target *target;
	struct table_writer table;
	struct heap_writer heap;
	struct scan *scans;
	size_t scan_count;
	struct buffer summary_bytes, vtable_names;
};

typedef ARRAY(const struct func *) slot_table;

static void summarise(struct scan *scan, const struct output_func *function, unsigned version)
{
	struct counter_summary *summary = &scan->summaries[hash_is_cs(function->hash)];
	const struct counter_array *array = function->array;

	if (stored_counter(array, 0, version) > COUNTER_MAX) {
		summary->functions += version < V_WARM;
		return;
	}
	counter_summary_add(summary, array->counters, array->length);
}

static void put_summary(struct buffer *out, struct counter_summary *summary)
{
	const uint64_t fields[SUMMARY_FIELDS] = {
		summary->functions,      summary->counts.counts, summary->largest_first,
		summary->counts.largest, summary->largest_other, summary->counts.total,
	};
	struct cutoff cutoffs[CUTOFFS];

	summary_cutoffs(&summary->counts, cutoffs);
	put_le64(out, SUMMARY_FIELDS);
	put_le64(out, CUTOFFS);
	for (int i = 0; i < SUMMARY_FIELDS; i++)
		put_le64(out, fields[i]);
	for (int i = 0; i < CUTOFFS; i++) {
		put_le64(out, cutoffs[i].share);
		put_le64(out, cutoffs[i].least);
		put_le64(out, cutoffs[i].counts);
	}
}

static size_t packed_size(struct bytes bytes)
{
	return 8 + bytes.len + padding_of(bytes.len);
}

static void put_packed(struct buffer *out, struct bytes bytes)
{
	put_le64(out, bytes.len);
	put_bytes(out, bytes);
	put_zeros(out, padding_of(bytes.len));
}

static size_t function_size(const struct output_func *function, unsigned version)
{
	size_t size = 16 + 8 * (size_t)function->array->length + value_block_size(function->values);

	if (version >= V_PACKED_BITMAPS)
		return size + packed_size(function->bitmap) + packed_size(function->uniformity);
	return version >= V_BITMAPS ? size + 8 + 8 * function->bitmap.len : size;
}

static void put_function(struct buffer *out, const struct output_func *function, unsigned version)
{
	const struct counter_array *array = function->array;
	unsigned char *words = buffer_extend(out, 16 + 8 * (size_t)array->length);

	store_le64(words, function->hash);
	store_le64(words + 8, array->length);
	for (size_t i = 0; i < array->length; i++)
		store_le64(words + 16 + 8 * i, stored_counter(array, i, version));
	if (version >= V_PACKED_BITMAPS) {
		put_packed(out, function->bitmap);
		put_packed(out, function->uniformity);
	} else if (version >= V_BITMAPS) {
		put_le64(out, function->bitmap.len);
		for (size_t i = 0; i < function->bitmap.len; i++)
			put_le64(out, function->bitmap.data[i]);
	}
	put_value_block(out, function->values);
}

static void insert_in_slots(slot_table *slots, const struct func *func, unsigned release)
{
	uint64_t mixed = func->hash * 0xbf58476d1ce4e5b9;
	uint64_t slot =
		release_has(release, WITH_MIXED_SLOTS) ? mixed ^ mixed >> 31 : func->hash * 37;
	bool quadratic = !release_has(release, WITH_LINEAR_PROBING);

	for (uint64_t step = 1; slots->items[slot & (slots->count - 1)]; step += quadratic)
		slot += step;
	slots->items[slot & (slots->count - 1)] = func;
}

static void grow_slots(slot_table *slots, unsigned release)
{
	slot_table old = *slots;

	*slots = (slot_table){ 0 };
	ARRAY_EXTEND(*slots, 64);
	for (size_t i = 0; i < old.count; i++)
		if (old.items[i])
			insert_in_slots(slots, old.items[i], release);
	free((void *)old.items);
}

/*
 * LLVM writes the functions of one name in the order of a small hash table, which is followed
 * here up to its second size. Readers take any order.
 */
static slot_table order_same_name(const struct func *func, const struct instr_target *target)
{
	enum { FIRST_SLOTS = 4, FIRST_GROWTH = 3, SECOND_GROWTH = 48 };
	unsigned release = target->options->release ? target->options->release
						    : indexed_version_release(target->version);
	slot_table slots = { 0 };
	size_t count = 0;

	ARRAY_EXTEND(slots, FIRST_SLOTS);
	for (; func; func = func->next) {
		if (!func->arrays)
			continue;
		if (++count == FIRST_GROWTH)
			grow_slots(&slots, release);
		if (count < SECOND_GROWTH)
			insert_in_slots(&slots, func, release);
		else
			ARRAY_PUSH(slots, func);
	}
	return slots;
}

static struct bytes entry_name(const struct table_entry *entry, const void *context)
{
	const struct writer *w = context;

	return name_at(w->names, entry->id)->text;
}

static void put_functions(struct buffer *out, const struct func *const *funcs, size_t count,
			  const struct instr_target *target)
{
	struct output_func function = { 0 };

	for (size_t i = 0; i < count; i++) {
		if (funcs[i]) {
			resolve_conflicts(funcs[i], target, &function);
			put_function(out, &function, target->version);
		}
	}
	output_func_free(&function);
}

static void put_entry(struct buffer *out, const struct table_entry *entry, const void *context)
{
	const struct writer *w = context;
	const struct func *first = funcs_named(w->counters, entry->id);

	if (first->next) {
		slot_table slots = order_same_name(first, w->target);

		put_functions(out, slots.items, slots.count, w->target);
		free((void *)slots.items);
	} else {
		put_functions(out, &first, 1, w->target);
	}
}

/* The order of the file is a random one in memory. */
static void prefetch_entries(const struct table_entry *entries, size_t count, const void *context)
{
	const struct writer *w = context;
	name_id ids[PREFETCHED_ENTRIES] = { 0 };

	for (size_t i = 0; i < count; i++) {
		ids[i] = entries[i].id;
		memory_prefetch(name_at(w->names, ids[i]));
	}
	counters_prefetch(w->counters, ids, count);
	for (size_t i = 0; i < count; i++)
		bytes_prefetch(name_at(w->names, ids[i])->text);
}

static void put_summaries(struct writer *w)
{
	for (size_t cs = 0; cs < 2; cs++) {
		struct counter_summary *all = &w->scans[0].summaries[cs];

		for (size_t i = 1; i < w->scan_count; i++)
			counter_summary_take(all, &w->scans[i].summaries[cs]);
		if (!cs || w->target->flags & FLAG_CS)
			put_summary(&w->summary_bytes, all);
		summary_free(&all->counts);
	}
}

static void scan_names(struct item_range range, void *writer)
{
	const struct writer *w = writer;
	struct scan *scan = &w->scans[range.number];
	struct table_entry *next = w->table.entries.items + range.first;
	struct output_func function = { 0 };

	scan->entries = next;
	for (name_id id = (name_id)range.first; id < range.end; id++) {
		const struct name *name = name_at(w->names, id);
		struct table_entry entry = { name->hash, name->text.len, id, 0 };

		counters_prefetch_ahead(w->counters, id, range.end);
		if (!name_is_written(w->profile, id, w->target->options->sparse))
			continue;
		for (const struct func *f = funcs_named(w->counters, id); f; f = f->next) {
			if (!f->arrays)
				continue;
			resolve_conflicts(f, w->target, &function);
			entry.size += function_size(&function, w->target->version);
			summarise(scan, &function, w->target->version);
		}
		*next++ = entry;
	}
	scan->count = (size_t)(next - scan->entries);
	output_func_free(&function);
}

static void list_entries(struct writer *w)
{
	size_t names = name_table_size(w->names);
	unsigned threads = w->target->options->threads;

	w->table = (struct table_writer){ .key_of = entry_name,
					  .put_data = put_entry,
					  .prefetch = prefetch_entries,
					  .context = w };
	ARRAY_RESERVE(w->table.entries, names);
	w->scan_count = range_count(names, threads);
	w->scans = allocate_zeroed(w->scan_count, sizeof *w->scans);
	share_ranges(names, threads, scan_names, w);
	for (const struct scan *s = w->scans; s < w->scans + w->scan_count; s++) {
		memmove(w->table.entries.items + w->table.entries.count, s->entries,
			s->count * sizeof *s->entries);
		w->table.entries.count += s->count;
	}
}

static void put_build_ids(struct buffer *out, const struct profile *profile)
{
	size_t start = out->len;

	put_le64(out, 0);
	for (size_t i = 0; i < profile_runs(profile)->build_ids.count; i++)
		put_packed(out, profile_runs(profile)->build_ids.items[i]);
	store_le64(out->data + start, out->len - start - 8);
}

static void add_vtable_targets(struct keyset *ids, const struct writer *w, const struct func *func)
{
	for (size_t i = 0; func->arrays && func->extras && i < func->extras->value_count; i++) {
		const struct value *value = &func->extras->values[i];
		struct name target = name_of_hash(value->key);
		name_id id =
			value->kind == VALUE_VTABLE ? name_table_find(w->names, &target) : NO_NAME;

		if (id != NO_NAME)
			keyset_add(ids, id);
	}
}

/* Value sites hold only hashes, so the list must also name the vtables that they mention. */
static struct keyset vtables_to_name(const struct writer *w)
{
	const struct keyset *listed = &w->counters->vtable_names;
	struct keyset ids = { 0 };

	for (size_t i = 0; i < listed->keys.count; i++)
		keyset_add(&ids, listed->keys.items[i]);
	if (!w->target->names_vtable_targets)
		return ids;
	for (name_id id = 0; id < name_table_size(w->names); id++)
		if (name_is_written(w->profile, id, w->target->options->sparse))
			for (const struct func *f = funcs_named(w->counters, id); f; f = f->next)
				add_vtable_targets(&ids, w, f);
	return ids;
}

static int put_vtable_section(struct buffer *out, const struct writer *w, struct report *report)
{
	struct keyset ids = vtables_to_name(w);
	ARRAY(struct bytes) texts = { 0 };

	for (size_t i = 0; i < ids.keys.count; i++) {
		struct bytes text = name_at(w->names, (name_id)ids.keys.items[i])->text;

		if (text.len)
			ARRAY_PUSH(texts, text);
	}
	ARRAY_SORT(texts, compare_texts);
	int status = put_name_section(out, texts.items, texts.count, "vtable name", report);

	free(texts.items);
	keyset_free(&ids);
	return status;
}

static void put_traces(struct buffer *out, const struct output_traces *chosen)
{
	put_le64(out, chosen->count);
	put_le64(out, chosen->seen);
	for (const struct trace *t = chosen->traces; t < chosen->traces + chosen->count; t++) {
		put_le64(out, t->weight);
		put_le64(out, t->length);
		for (size_t i = 0; i < t->length; i++)
			put_le64(out, t->functions[i]);
	}
}

/* The last sections, which are small enough to be made first. */
static void put_tail(struct buffer *tail, uint64_t start, const struct writer *w,
		     uint64_t offsets[SECTIONS])
{
	if (w->target->version >= V_BUILD_IDS) {
		offsets[SECTION_BUILD_IDS] = start + tail->len;
		put_build_ids(tail, w->profile);
	}
	if (w->target->version >= V_VTABLES) {
		offsets[SECTION_VTABLE_NAMES] = start + tail->len;
		put_bytes(tail, buffer_bytes(&w->vtable_names));
	}
	if (w->target->flags & FLAG_TEMPORAL) {
		offsets[SECTION_TRACES] = start + tail->len;
		put_traces(tail, w->target->traces);
	}
}

static void put_header(struct buffer *out, const struct instr_target *target,
		       const uint64_t offsets[SECTIONS])
{
	put_le64(out, INDEXED_MAGIC);
	put_le64(out, (uint64_t)target->flags << 32 | target->version);
	put_zeros(out, 16); /* an unused word, and the hash type: MD5 */
	for (int i = 0; i < SECTIONS; i++)
		if (target->version >= section_since[i])
			put_le64(out, offsets[i]);
}

/* Two tasks that can run at once. */
static void prepare(size_t task, void *writer)
{
	struct writer *w = writer;

	if (task == 1)
		put_summaries(w);
	else
		table_order(&w->table, w->target->options->threads);
}

int indexed_write(const struct profile *profile, const struct instr_target *target,
		  struct output *out, struct report *report)
{
	struct writer w = { profile, profile_names(profile), profile_counters(profile), target,
			    .heap.data = target->heap };
	uint64_t offsets[SECTIONS] = { 0 };
	struct buffer head = { 0 };
	struct buffer tail = { 0 };

	list_entries(&w);
	share_out(2, threads_for(name_table_size(w.names), target->options->threads), prepare, &w);
	put_header(&head, target, offsets); /* for its size */
	int status = table_lay_out(&w.table, head.len + w.summary_bytes.len, report);

	if (status == 0)
		status = put_vtable_section(&w.vtable_names, &w, report);
	if (status == 0 && target->heap) {
		offsets[SECTION_HEAP] = w.table.end;
		status = heap_section_lay_out(&w.heap, w.table.end, report);
	}
	if (status == 0) {
		offsets[SECTION_TABLE] = w.table.table_offset;
		put_tail(&tail, target->heap ? w.heap.end : w.table.end, &w, offsets);
		put_header(&out->buffer, target, offsets);
		put_bytes(&out->buffer, buffer_bytes(&w.summary_bytes));
		table_write(&w.table, out, target->options->threads);
		heap_section_write(&w.heap, out, target->options->threads);
		put_bytes(&out->buffer, buffer_bytes(&tail));
	}
	buffer_free(&head);
	buffer_free(&w.summary_bytes);
	buffer_free(&w.vtable_names);
	buffer_free(&tail);
	table_writer_free(&w.table);
	heap_writer_free(&w.heap);
	free(w.scans);
	return status;
}
