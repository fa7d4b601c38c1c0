#include "format/instr/blocks.h"

#include <inttypes.h>

enum { VALUE_SIZE = 16 };

int read_name_chunks(struct cursor section, const struct input *in, struct name_table *names)
{
	struct name_chunks chunks = { .cursor = section };
	int status;

	while ((status = name_chunks_next(&chunks, in)) > 0)
		for (size_t i = 0; i < chunks.texts.count; i++)
			name_table_add(names, &(struct name){ chunks.texts.items[i],
							      chunks.hashes.items[i] });
	name_chunks_free(&chunks);
	return status;
}

static void read_sites(struct cursor *c, uint8_t kind, size_t site_count, value_list *values)
{
	struct bytes lengths = cursor_bytes(c, site_count, "the value sites");
	size_t total = 0;

	cursor_bytes(c, padding_of(site_count), "the value sites");
	for (size_t site = 0; site < lengths.len; site++)
		total += lengths.data[site];
	const unsigned char *pair = cursor_array(c, total, VALUE_SIZE, "the values").data;

	if (c->missing || !values || !total)
		return;
	ARRAY_RESERVE(*values, values->count + total);
	/* In a mapped file that is being rewritten, the lengths may have grown since. */
	for (size_t site = 0; site < lengths.len; site++)
		for (unsigned left = lengths.data[site]; left && total;
		     left--, total--, pair += VALUE_SIZE)
			values->items[values->count++] =
				(struct value){ load64(pair, c->big_endian),
						load64(pair + 8, c->big_endian), 0, (uint16_t)site,
						kind };
}

int read_value_block(struct cursor *c, const struct input *in, uint16_t sites[VALUE_KINDS],
		     value_list *values)
{
	size_t start = c->pos;
	uint32_t size = cursor_u32(c, "the value data");
	uint32_t kinds = cursor_u32(c, "the value data");

	if (!c->missing && (size < 8 || size % 8))
		return damage_at(in, start, "value data cannot be %" PRIu32 " bytes long", size);
	struct cursor block = cursor_section(c, size - 8, "the value data");

	if (cursor_check(c, in) < 0)
		return -1;
	memset(sites, 0, VALUE_KINDS * sizeof *sites);
	for (uint32_t least_kind = 0; kinds > 0 && !block.missing; kinds--) {
		size_t offset = block.pos;
		uint32_t kind = cursor_u32(&block, "a kind of value");
		uint32_t site_count = cursor_u32(&block, "the number of value sites");

		if (block.missing)
			break;
		if (kind < least_kind || kind >= VALUE_KINDS)
			return damage_at(in, offset, "unknown or repeated value kind %" PRIu32,
					 kind);
		if (site_count > MOST_SITES)
			return damage_at(in, offset + 4, "%" PRIu32 " value sites; the limit is %d",
					 site_count, MOST_SITES);
		sites[kind] = (uint16_t)site_count;
		read_sites(&block, (uint8_t)kind, site_count, values);
		least_kind = kind + 1;
	}
	if (!block.missing && cursor_left(&block))
		return damage_at(in, block.pos, "%zu bytes left over in the value data",
				 cursor_left(&block));
	return cursor_check(&block, in);
}

size_t take_site(struct site_values *rest, int kind, unsigned site, const struct value **values)
{
	size_t count = 0;

	*values = rest->values;
	while (count < rest->count && rest->values[count].kind == kind &&
	       rest->values[count].site == site)
		count++;
	if (count) {
		rest->values += count;
		rest->count -= count;
	}
	return count < MOST_VALUES ? count : MOST_VALUES;
}

size_t value_block_size(struct site_values block)
{
	size_t size = 8;

	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (block.sites[kind])
			size += 8 + block.sites[kind] + padding_of(block.sites[kind]);
	for (const struct value *values; block.count;)
		size += VALUE_SIZE *
			take_site(&block, block.values->kind, block.values->site, &values);
	return size;
}

static void put_sites(struct buffer *out, struct site_values *rest, int kind)
{
	unsigned site_count = rest->sites[kind];

	put_le32(out, (uint32_t)kind);
	put_le32(out, site_count);
	size_t lengths = out->len;

	put_zeros(out, site_count + padding_of(site_count));
	while (rest->count && rest->values->kind == kind) {
		const struct value *values;
		size_t count = take_site(rest, kind, rest->values->site, &values);

		out->data[lengths + values->site] = (unsigned char)count;
		for (size_t i = 0; i < count; i++) {
			put_le64(out, values[i].key);
			put_le64(out, values[i].count);
		}
	}
}

void put_value_block(struct buffer *out, struct site_values block)
{
	size_t start = out->len;
	uint32_t kinds = 0;

	put_zeros(out, 8);
	for (int kind = 0; kind < VALUE_KINDS; kind++) {
		if (block.sites[kind]) {
			put_sites(out, &block, kind);
			kinds++;
		}
	}
	store_le32(out->data + start, (uint32_t)(out->len - start));
	store_le32(out->data + start + 4, kinds);
}

int read_build_ids(struct cursor section, const struct input *in, struct sink *sink)
{
	while (cursor_left(&section)) {
		size_t start = section.pos;
		uint64_t len = cursor_u64(&section, "the length of a binary id");
		struct record record = { .type = RECORD_BUILDID,
					 .bytes = cursor_bytes(&section, len, "a binary id") };

		if (cursor_check(&section, in) < 0)
			return -1;
		if (len == 0)
			return damage_at(in, start, "an empty binary id");
		if (sink && sink_put(sink, &record, in->report) < 0)
			return -1;
		/* LLVM 13 does not pad. */
		cursor_bytes(&section, min_u64(padding_of(len), cursor_left(&section)), "padding");
	}
	return 0;
}
