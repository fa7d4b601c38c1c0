#include "ondisk/table_write.h"

enum { FIRST_BUCKETS = 64 };

/* LLVM's chains in memory, whose growth decides the order within a bucket. Links count from 1. */
struct chains {
	const struct table_entry *entries;
	uint32_t *heads, *next;
	size_t bucket_count;
};

static void push_front(struct chains *chains, uint32_t link)
{
	uint32_t *head =
		&chains->heads[chains->entries[link - 1].hash & (chains->bucket_count - 1)];

	chains->next[link] = *head;
	*head = link;
}

static void resize(struct chains *chains, size_t bucket_count)
{
	struct chains old = *chains;

	chains->heads = allocate_zeroed(bucket_count, sizeof *chains->heads);
	chains->bucket_count = bucket_count;
	for (size_t bucket = 0; bucket < old.bucket_count; bucket++) {
		for (uint32_t link = old.heads[bucket], next; link; link = next) {
			next = chains->next[link];
			push_front(chains, link);
		}
	}
	free(old.heads);
}

static size_t final_bucket_count(size_t count)
{
	size_t buckets = 1;

	while (count > 2 && buckets <= count + count / 3)
		buckets *= 2;
	return buckets;
}

static void order_entries(struct table_writer *table)
{
	size_t count = table->entries.count;
	struct chains chains = { table->entries.items, NULL, allocate(count + 1, sizeof(uint32_t)),
				 0 };
	struct table_entry *ordered = allocate(count, sizeof *ordered);

	resize(&chains, FIRST_BUCKETS);
	for (uint32_t link = 1; link <= count; link++) {
		if (link >= chains.bucket_count / 4 * 3)
			resize(&chains, 2 * chains.bucket_count);
		push_front(&chains, link);
	}
	table->bucket_count = final_bucket_count(count);
	if (chains.bucket_count != table->bucket_count)
		resize(&chains, table->bucket_count);
	for (size_t bucket = 0, placed = 0; bucket < chains.bucket_count; bucket++)
		for (uint32_t link = chains.heads[bucket]; link; link = chains.next[link])
			ordered[placed++] = chains.entries[link - 1];
	free(chains.heads);
	free(chains.next);
	free(table->entries.items);
	table->entries.items = ordered;
	table->entries.capacity = count;
}

/* The entries from `first` that belong in `bucket`. */
struct bucket {
	size_t count;
	uint64_t size;
};

static struct bucket measure(const struct table_writer *table, size_t first, size_t bucket)
{
	const struct table_entry *entries = table->entries.items;
	struct bucket found = { 0, 0 };

	for (size_t i = first;
	     i < table->entries.count && (entries[i].hash & (table->bucket_count - 1)) == bucket;
	     i++) {
		found.count++;
		found.size += (table->omit_key_len ? 16 : 24) + entries[i].size;
	}
	found.size += found.count ? 2 : 0;
	return found;
}

int table_lay_out(struct table_writer *table, uint64_t start, struct report *report)
{
	uint64_t offset = start;

	order_entries(table);
	for (size_t bucket = 0, first = 0; bucket < table->bucket_count; bucket++) {
		struct bucket found = measure(table, first, bucket);

		if (found.count > UINT16_MAX)
			return report_fatal(report, "more than 65535 hashes fall into one bucket, "
						    "which the format cannot hold");
		first += found.count;
		offset += found.size;
	}
	table->start = start;
	table->table_offset = offset + padding_of(offset);
	table->end = table->table_offset + 16 + 8 * (uint64_t)table->bucket_count;
	return 0;
}

static void write_buckets(const struct table_writer *table, struct output *out)
{
	uint64_t offset = table->start;

	put_le64(&out->buffer, table->bucket_count);
	put_le64(&out->buffer, table->entries.count);
	for (size_t bucket = 0, first = 0; bucket < table->bucket_count; bucket++) {
		struct bucket found = measure(table, first, bucket);

		put_le64(&out->buffer, found.count ? offset : 0);
		output_drain(out);
		first += found.count;
		offset += found.size;
	}
}

void table_write(const struct table_writer *table, struct output *out,
		 void (*put_entry)(struct buffer *, const struct table_entry *, void *context),
		 void *context)
{
	uint64_t offset = table->start;

	for (size_t i = 0; i < table->entries.count;) {
		const struct table_entry *entry = &table->entries.items[i];
		struct bucket found = measure(table, i, entry->hash & (table->bucket_count - 1));

		put_le16(&out->buffer, (uint16_t)found.count);
		for (size_t end = i + found.count; i < end; i++, entry++) {
			put_le64(&out->buffer, entry->hash);
			if (!table->omit_key_len)
				put_le64(&out->buffer, entry->key_len);
			put_le64(&out->buffer, entry->size - entry->key_len);
			put_entry(&out->buffer, entry, context);
		}
		output_drain(out);
		offset += found.size;
	}
	put_zeros(&out->buffer, padding_of(offset));
	write_buckets(table, out);
}

void table_writer_free(struct table_writer *table)
{
	free(table->entries.items);
}
