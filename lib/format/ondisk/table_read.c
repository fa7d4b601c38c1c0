#include "format/ondisk/table_read.h"

#include <inttypes.h>

enum { SMALLEST_ITEM = 24 };

int table_open(struct table_reader *table, const struct input *in, struct cursor items,
	       uint64_t table_offset, size_t fixed_key_len)
{
	struct cursor c = cursor_at(&items, table_offset, "the hash table");
	uint64_t bucket_count = cursor_u64(&c, "the hash table");
	uint64_t item_count = cursor_u64(&c, "the hash table");
	struct bytes buckets = cursor_array(&c, bucket_count, 8, "the hash table's buckets");

	*table = (struct table_reader){ in, fixed_key_len, items, .used_buckets = UINT64_MAX,
					.items_left = UINT64_MAX };
	if (cursor_check(&items, in) < 0 || cursor_check(&c, in) < 0)
		return -1;
	if (table_offset < items.pos)
		return damage_at(in, table_offset, "the hash table lies before its items");
	if (bucket_count == 0 || bucket_count & (bucket_count - 1))
		return damage_at(in, table_offset, "%" PRIu64 " buckets is not a power of two",
				 bucket_count);
	table->items.end = (size_t)table_offset;
	if (item_count > cursor_left(&table->items) / SMALLEST_ITEM)
		return damage_at(in, table_offset + 8,
				 "%" PRIu64 " items do not fit before the hash table", item_count);
	table->buckets = buckets;
	table->table_offset = table_offset;
	table->bucket_count = bucket_count;
	table->items_left = item_count;
	return 0;
}

int table_open_window(struct table_reader *walk, const struct table_reader *table,
		      const struct input *in, uint64_t first, size_t count,
		      struct table_window *window)
{
	/* Some more, among which the next one in use tells where the items end. */
	size_t seen = (size_t)min_u64(2 * count, table->bucket_count - first);
	uint64_t end = 0;

	if (input_read_at(in, table->table_offset + 16 + 8 * first, 8 * seen, &window->buckets) < 0)
		return -1;
	*walk = (struct table_reader){ in,
				       table->fixed_key_len,
				       .buckets = bytes_of(window->buckets.data, 8 * count),
				       .bucket_count = table->bucket_count,
				       .first_bucket = first,
				       .items_left = UINT64_MAX };
	for (size_t i = count; i-- > 0;) {
		uint64_t offset = load_le64(window->buckets.data + 8 * i);

		walk->used_buckets += offset != 0;
		walk->first_offset = offset ? offset : walk->first_offset;
	}
	for (size_t i = count; i < seen && !end; i++)
		end = load_le64(window->buckets.data + 8 * i);
	if (!end && first + seen == table->bucket_count)
		end = table->items.end;
	if (walk->used_buckets == 0)
		return 0;
	if (walk->first_offset < table->items.pos || walk->first_offset > end ||
	    end > table->items.end)
		return damage_in_file(in, "the hash table's buckets are out of order or far apart");
	if (input_read_at(in, walk->first_offset, (size_t)(end - walk->first_offset),
			  &window->items) < 0)
		return -1;
	walk->items = cursor_over(buffer_bytes(&window->items));
	return 0;
}

void table_window_free(struct table_window *window)
{
	buffer_free(&window->buckets);
	buffer_free(&window->items);
}

static inline void read_item(struct cursor *c, size_t fixed_key_len, struct table_item *item)
{
	item->offset = c->pos;
	item->hash = cursor_u64(c, "an item's hash");
	uint64_t key_len = fixed_key_len ? fixed_key_len : cursor_u64(c, "an item's key length");
	uint64_t data_len = cursor_u64(c, "an item's data length");

	item->key = cursor_bytes(c, key_len, "an item's key");
	item->data = cursor_section(c, data_len, "an item's data");
}

static uint64_t bucket_of(const struct table_reader *table, uint64_t hash)
{
	return hash & (table->bucket_count - 1);
}

static uint64_t bucket_offset(const struct table_reader *table, uint64_t bucket)
{
	bucket -= table->first_bucket;
	return bucket < table->buckets.len / 8 ? load_le64(table->buckets.data + bucket * 8) : 0;
}

static int check_end(const struct table_reader *table)
{
	uint64_t used = 0;

	for (size_t bucket = 0; bucket < table->buckets.len / 8; bucket++)
		used += bucket_offset(table, bucket) != 0;
	if (table->left_in_bucket || used != table->buckets_seen)
		return damage_at(table->in, table->items.end,
				 "the hash table's buckets do not agree with its number of items");
	return 0;
}

int table_next(struct table_reader *table, struct table_item *item)
{
	size_t start = table->items.pos;
	bool starts_bucket = table->left_in_bucket == 0;

	if (table->items_left == 0)
		return check_end(table);
	if (starts_bucket && table->buckets_seen == table->used_buckets)
		return 0;
	if (starts_bucket) {
		table->left_in_bucket = cursor_u16(&table->items, "a bucket");
		if (table->left_in_bucket == 0 && !table->items.missing)
			return damage_at(table->in, start, "a bucket without items");
		table->buckets_seen++;
	}
	read_item(&table->items, table->fixed_key_len, item);
	if (cursor_check(&table->items, table->in) < 0)
		return -1;
	table->left_in_bucket--;
	table->items_left--;
	if (table->buckets.len == 0)
		return 1;
	if (starts_bucket)
		table->bucket = bucket_of(table, item->hash);
	if (starts_bucket ? bucket_offset(table, table->bucket) != table->first_offset + start
			  : bucket_of(table, item->hash) != table->bucket) {
		report_at_offset(table->in, item->offset,
				 "the item with hash 0x%016" PRIx64
				 " is not in its bucket, so a compiler would not find it",
				 item->hash);
		return table->in->salvage ? 1 : -1;
	}
	return 1;
}

bool table_find(const struct table_reader *table, uint64_t hash, struct table_item *item)
{
	uint64_t offset = table->buckets.len ? bucket_offset(table, bucket_of(table, hash)) : 0;
	struct cursor c = cursor_at(&table->items, offset, "a bucket");

	for (unsigned left = offset ? cursor_u16(&c, "a bucket") : 0; left > 0; left--) {
		read_item(&c, table->fixed_key_len, item);
		if (c.missing || item->hash == hash)
			return !c.missing;
	}
	return false;
}
