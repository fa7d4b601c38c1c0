#include "format/heap/section_parts.h"

#include <assert.h>
#include <inttypes.h>

int read_schema(struct heap_reader *r, struct cursor *c)
{
	size_t count = cursor_count(c, cursor_u64(c, "the schema"), 8, "the schema");

	while (count--) {
		uint64_t field = cursor_u64(c, "the schema");

		if (field == 0 || field >= MIB_FIELDS || r->data->schema & MIB_BIT(field))
			return damage_at(r->in, c->pos - 8,
					 "unknown or repeated MemInfoBlock field %" PRIu64, field);
		r->data->schema |= MIB_BIT(field);
		r->schema[r->schema_len++] = (uint8_t)field;
	}
	return cursor_check(c, r->in);
}

void put_schema(struct buffer *out, uint32_t schema)
{
	put_le64(out, (uint64_t)__builtin_popcount(schema));
	EACH_MIB_FIELD (field, schema)
		put_le64(out, field);
}

uint32_t read_heap_frame(struct heap_reader *r, const unsigned char *at)
{
	struct heap_frame frame = { load_le64(at), load_le32(at + 8), load_le32(at + 12),
				    at[16] != 0, NO_STACK };

	return stacks_frame(&r->data->stacks, &frame);
}

void put_heap_frame(struct buffer *out, const struct heap_frame *frame)
{
	put_le64(out, frame->function);
	put_le32(out, frame->line);
	put_le32(out, frame->column);
	put_byte(out, frame->inlined);
}

int read_heap_table(struct heap_reader *r, struct cursor items, uint64_t table_offset,
		    size_t fixed_key_len, int (*take)(struct heap_reader *, struct table_item *))
{
	struct table_reader table;
	struct table_item item;
	int status = table_open(&table, r->in, items, table_offset, fixed_key_len);

	if (status == 0)
		r->end = (size_t)max_u64(r->end, table_offset + 16 + table.buckets.len);
	while (input_may_continue(r->in, status) && table_next(&table, &item) > 0) {
		if (item.key.len != 8 || load_le64(item.key.data) != item.hash)
			status = damage_at(r->in, item.offset, "an item's key is not its hash");
		else
			status = take(r, &item);
	}
	return input_may_continue(r->in, input_status(r->in)) ? 0 : -1;
}

static int read_site(struct heap_reader *r, struct cursor *c, struct heap_site site)
{
	if (r->read_stack(r, c, &site.stack) < 0)
		return -1;
	if (!site.is_call) {
		struct mib mib = { 0 };

		for (size_t i = 0; i < r->schema_len; i++)
			mib_set(&mib, r->schema[i],
				mib_fields[r->schema[i]].size == 4
					? cursor_u32(c, "a MemInfoBlock")
					: cursor_u64(c, "a MemInfoBlock"));
		site_set_mib(&site, &mib, &r->data->arena);
	} else if (r->data->traits.version >= MEMPROF_WITH_CALLEES) {
		size_t count = cursor_count(c, cursor_u64(c, "the callees"), 8, "the callees");
		uint64_t *callees = arena_allocate(&r->data->arena, count * sizeof *callees);

		for (size_t i = 0; i < count; i++)
			callees[i] = cursor_u64(c, "the callees");
		site.words = callees;
		site.word_count = (uint32_t)count;
	}
	ARRAY_PUSH(r->data->sites, site);
	return cursor_check(c, r->in);
}

static int read_sites(struct heap_reader *r, struct table_item *item, bool calls, size_t *count)
{
	const char *field = calls ? "the call sites" : "the allocation sites";

	*count = cursor_count(&item->data, cursor_u64(&item->data, field), 4, field);
	for (size_t i = 0; i < *count; i++)
		if (read_site(r, &item->data,
			      (struct heap_site){ .function = item->hash, .is_call = calls }) < 0)
			return -1;
	return cursor_check(&item->data, r->in);
}

int read_heap_record(struct heap_reader *r, struct table_item *item)
{
	struct heap_record record = { .function = item->hash, .first = r->data->sites.count };
	int status = read_sites(r, item, false, &record.alloc_count);

	if (status == 0)
		status = read_sites(r, item, true, &record.call_count);
	if (status == 0 && cursor_left(&item->data))
		status = damage_at(r->in, item->data.pos, "%zu bytes left over in a heap record",
				   cursor_left(&item->data));
	if (status == 0)
		ARRAY_PUSH(r->data->records, record);
	else
		r->data->sites.count = record.first;
	return status;
}

static void put_record(struct buffer *out, const struct table_entry *entry, const void *context)
{
	const struct heap_writer *w = context;
	const struct heap_record *record = &w->data->records.items[entry->id];
	const struct heap_site *site = record_sites(w->data, record);

	put_le64(out, record->alloc_count);
	for (size_t i = 0; i < record->alloc_count; i++, site++) {
		struct mib mib = site_mib(site);

		w->put_stack(out, w, site->stack);
		EACH_MIB_FIELD (field, w->data->schema) {
			if (mib_fields[field].size == 4)
				put_le32(out, (uint32_t)mib.values[field]);
			else
				put_le64(out, mib.values[field]);
		}
	}
	put_le64(out, record->call_count);
	for (size_t i = 0; i < record->call_count; i++, site++) {
		w->put_stack(out, w, site->stack);
		if (w->data->traits.version < MEMPROF_WITH_CALLEES)
			continue;
		put_le64(out, site->word_count);
		for (size_t j = 0; j < site->word_count; j++)
			put_le64(out, site->words[j]);
	}
}

int lay_out_records(struct heap_writer *w, uint64_t section_start, struct report *report)
{
	struct table_writer *table = &w->tables[RECORD_TABLE];
	struct buffer trial = { 0 };

	assert(w->put_stack && w->table_count == 0);
	w->table_count = 1;
	*table = (struct table_writer){ .put_data = put_record, .context = w };
	for (uint32_t i = 0; i < w->data->records.count; i++) {
		struct table_entry entry = { .hash = w->data->records.items[i].function, .id = i };

		trial.len = 0;
		put_record(&trial, &entry, w);
		entry.size = 8 + trial.len;
		ARRAY_PUSH(table->entries, entry);
	}
	buffer_free(&trial);
	return table_lay_out(table, section_start + w->head.len, report);
}

void number_frame(struct heap_writer *w, uint32_t frame, id_list *order)
{
	if (w->frame_numbers[frame])
		return;
	ARRAY_PUSH(*order, frame);
	w->frame_numbers[frame] = (uint32_t)order->count;
}
