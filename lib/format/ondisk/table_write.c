#include "format/ondisk/table_write.h"

#include "base/number.h"
#include "base/output_pieces.h"
#include "base/sort.h"
#include "base/threads.h"

/*
 * LLVM starts with 64 buckets, adds each entry at the front of its chain, and doubles the
 * buckets when they are three quarters full, which reverses every chain.
 */
enum { FIRST_BUCKETS = 64, MOST_GROWTHS = 32, PIECE_ENTRIES = 1024 };

/* Returns how often the table grows. */
static size_t set_ages(struct table_writer *table)
{
	size_t count = table->entries.count;
	size_t growths[MOST_GROWTHS]; /* the number of entries in the table each time it grows */
	size_t growth_count = 0;
	struct sort_item *items = table->key_of ? allocate(count, sizeof *items) : NULL;

	for (size_t full = FIRST_BUCKETS / 4 * 3; full <= count; full *= 2)
		growths[growth_count++] = full - 1;
	for (size_t i = 0; items && i < count; i++)
		items[i] = sort_item(table->key_of(&table->entries.items[i], table->context), i);
	if (items)
		partition_strings(items, count, growths, growth_count);
	for (size_t i = 0, past = 0; i < count; i++) {
		past += past < growth_count && i == growths[past];
		table->entries.items[items ? items[i].id : i].age = (uint8_t)(growth_count - past);
	}
	free(items);
	return growth_count;
}

/* A stable sort on the bucket. Fails if one would overflow. */
static bool fill_buckets(struct table_writer *table, size_t bucket_count)
{
	size_t count = table->entries.count;
	uint32_t *starts = allocate_zeroed(bucket_count + 1, sizeof *starts);
	struct table_entry *given = table->entries.items;
	bool fits = true;

	table->entries.items = allocate(count, sizeof *given);
	table->entries.capacity = count;
	table->bucket_count = bucket_count;
	for (size_t i = 0; i < count; i++)
		fits &= ++starts[(given[i].hash & (bucket_count - 1)) + 1] <= UINT16_MAX;
	for (size_t bucket = 1; bucket < bucket_count; bucket++)
		starts[bucket] += starts[bucket - 1];
	for (size_t i = 0; i < count; i++)
		table->entries.items[starts[given[i].hash & (bucket_count - 1)]++] = given[i];
	free(given);
	free(starts);
	return fits;
}

static size_t bucket_of(const struct table_writer *table, size_t entry)
{
	return (size_t)table->entries.items[entry].hash & (table->bucket_count - 1);
}

/* The first entry from `entry` on that starts a bucket. */
static size_t bucket_start(const struct table_writer *table, size_t entry)
{
	while (entry && entry < table->entries.count &&
	       bucket_of(table, entry) == bucket_of(table, entry - 1))
		entry++;
	return entry;
}

/* Reversed an even number of times, the later of two entries is still in front. */
static bool goes_before(const struct table_writer *table, const struct table_entry *a,
			const struct table_entry *earlier)
{
	if (a->age != earlier->age)
		return a->age < earlier->age ? a->age % 2 == 0 : earlier->age % 2 == 1;
	bool later = !table->key_of || bytes_compare(table->key_of(a, table->context),
						     table->key_of(earlier, table->context)) > 0;

	return later == (a->age % 2 == 0);
}

struct chains {
	struct table_writer *table;
	size_t *starts; /* of each part, at the start of a bucket; then the end */
};

static void order_some_chains(size_t part, void *context)
{
	const struct chains *chains = context;
	const struct table_writer *table = chains->table;
	struct table_entry *entries = table->entries.items;
	size_t first = chains->starts[part];

	for (size_t i = first + 1; i < chains->starts[part + 1]; i++) {
		struct table_entry moved = entries[i];
		size_t bucket = bucket_of(table, i);
		size_t j = i;

		for (; j > first && bucket_of(table, j - 1) == bucket &&
		       goes_before(table, &moved, &entries[j - 1]);
		     j--)
			entries[j] = entries[j - 1];
		entries[j] = moved;
	}
}

static void order_chains(struct table_writer *table, unsigned threads)
{
	size_t parts = range_count(table->entries.count, threads);
	struct chains chains = { table, allocate(parts + 1, sizeof(size_t)) };

	for (size_t i = 0; i < parts; i++)
		chains.starts[i] = bucket_start(table, table->entries.count / parts * i);
	chains.starts[parts] = table->entries.count;
	share_out(parts, threads, order_some_chains, &chains);
	free(chains.starts);
}

static bool order_entries(struct table_writer *table, unsigned threads)
{
	size_t count = table->entries.count;
	size_t buckets = 1;

	if (!fill_buckets(table, (size_t)FIRST_BUCKETS << set_ages(table)))
		return false;
	order_chains(table, threads);
	/* In the end LLVM shrinks a small table, which reverses it once more. */
	while (count > 2 && buckets <= count + count / 3)
		buckets *= 2;
	if (buckets == table->bucket_count)
		return true;
	for (size_t i = 0; i < count / 2; i++) {
		struct table_entry swapped = table->entries.items[i];

		table->entries.items[i] = table->entries.items[count - 1 - i];
		table->entries.items[count - 1 - i] = swapped;
	}
	return fill_buckets(table, buckets);
}

void table_order(struct table_writer *table, unsigned threads)
{
	if (!table->bucket_count)
		table->overflows = !order_entries(table, threads);
}

/* With the count of its bucket, if it is the first there. */
static uint64_t stored_size(const struct table_writer *table, size_t entry)
{
	bool first = entry == 0 || bucket_of(table, entry) != bucket_of(table, entry - 1);

	return (first ? 2U : 0U) + (table->omit_key_len ? 16U : 24U) +
	       table->entries.items[entry].size;
}

int table_lay_out(struct table_writer *table, uint64_t start, struct report *report)
{
	uint64_t offset = start;

	table_order(table, 1);
	if (table->overflows)
		return report_fatal(report, "more than 65535 hashes fall into one bucket, "
					    "which the format cannot hold");
	for (size_t i = 0; i < table->entries.count; i++)
		offset += stored_size(table, i);
	table->start = start;
	table->padding = padding_of(offset);
	table->table_offset = offset + table->padding;
	table->end = table->table_offset + 16 + 8 * (uint64_t)table->bucket_count;
	return 0;
}

static void put_entry(struct buffer *out, const struct table_writer *table,
		      const struct table_entry *entry)
{
	unsigned char own_key[8] = { 0 };
	struct bytes key =
		table->key_of ? table->key_of(entry, table->context) : bytes_of(own_key, 8);

	store_le64(own_key, entry->hash);
	put_le64(out, entry->hash);
	if (!table->omit_key_len)
		put_le64(out, key.len);
	put_le64(out, entry->size - key.len);
	put_bytes(out, key);
	table->put_data(out, entry, table->context);
}

static void put_piece(struct buffer *out, size_t piece, const void *context)
{
	const struct table_writer *table = context;
	size_t end = (size_t)min_u64((piece + 1) * PIECE_ENTRIES, table->entries.count);
	size_t fetched = piece * PIECE_ENTRIES;

	for (size_t i = bucket_start(table, piece * PIECE_ENTRIES); i < end;) {
		size_t next = bucket_start(table, i + 1);

		if (table->prefetch && i >= fetched) {
			fetched = (size_t)min_u64(i + PREFETCHED_ENTRIES, end);
			table->prefetch(table->entries.items + i, fetched - i, table->context);
		}
		put_le16(out, (uint16_t)(next - i));
		for (; i < next; i++)
			put_entry(out, table, &table->entries.items[i]);
	}
}

static void write_buckets(const struct table_writer *table, struct output *out)
{
	enum { AT_ONCE = 4096 };
	uint64_t offset = table->start;
	size_t entry = 0;

	put_le64(&out->buffer, table->bucket_count);
	put_le64(&out->buffer, table->entries.count);
	for (size_t first = 0; first < table->bucket_count; first += AT_ONCE) {
		size_t count = (size_t)min_u64(AT_ONCE, table->bucket_count - first);
		unsigned char *offsets =
			memset(buffer_extend(&out->buffer, 8 * count), 0, 8 * count);

		for (; entry < table->entries.count && bucket_of(table, entry) < first + count;
		     entry++) {
			unsigned char *slot = offsets + 8 * (bucket_of(table, entry) - first);

			store_le64(slot, load_le64(slot) ? load_le64(slot) : offset);
			offset += stored_size(table, entry);
		}
		output_drain(out);
	}
}

void table_write(const struct table_writer *table, struct output *out, unsigned threads)
{
	output_pieces(out, (table->entries.count + PIECE_ENTRIES - 1) / PIECE_ENTRIES, threads,
		      put_piece, table);
	put_zeros(&out->buffer, table->padding);
	write_buckets(table, out);
}

void table_writer_free(struct table_writer *table)
{
	free(table->entries.items);
}
