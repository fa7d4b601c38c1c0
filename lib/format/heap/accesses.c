/*
 * Words are of 64 bits.
 *
 *	the numbers of strings and of cold symbols, then the size of a padded chunk that has both
 *	a count, and the hashes of that many cold literals
 *	a count, and that many records: a string's number or a literal's hash, a byte that is 1
 *	for a literal, the accesses, a count, and that many of: a string's number, a 32-bit line
 */
#include "format/heap/accesses.h"

#include <inttypes.h>

#include "format/ondisk/name_chunks.h"

struct strings {
	const struct bytes *texts;
	uint64_t count;
};

static int read_string(struct heap_reader *r, struct strings strings, size_t offset,
		       struct name *name)
{
	uint64_t number = load_le64(r->file.data + offset);

	if (number >= strings.count)
		return damage_at(r->in, offset,
				 "a data access has string %" PRIu64 ", and there are %" PRIu64,
				 number, strings.count);
	*name = name_of(strings.texts[number]);
	return 0;
}

static int read_access(struct heap_reader *r, struct cursor *c, struct strings strings,
		       frame_list *source_locs)
{
	static const char field[] = "a data access";
	size_t start = c->pos;
	uint64_t id = cursor_u64(c, field);
	struct record record = { .type = cursor_u8(c, field) ? RECORD_LITERAL : RECORD_ACCESS };

	record.count = cursor_u64(c, field);
	record.frame_count = cursor_count(c, cursor_u64(c, field), 12, field);
	if (cursor_check(c, r->in) < 0 ||
	    (record.type == RECORD_ACCESS && read_string(r, strings, start, &record.name) < 0))
		return -1;
	record.hash = record.type == RECORD_LITERAL ? id : 0;
	for (source_locs->count = 0; source_locs->count < record.frame_count; c->pos += 12) {
		struct frame source_loc = { .line = load_le32(c->data + c->pos + 8) };

		if (read_string(r, strings, c->pos, &source_loc.name) < 0)
			return -1;
		ARRAY_PUSH(*source_locs, source_loc);
	}
	record.frames = source_locs->items;
	accesses_add(&r->data->accesses, &r->data->names, &record);
	return 0;
}

static int read_lists(struct heap_reader *r, struct cursor *c, struct strings strings)
{
	static const char field[] = "the data accesses";
	size_t count = cursor_count(c, cursor_u64(c, field), 8, field);
	frame_list source_locs = { 0 };
	int status = 0;

	while (count--)
		accesses_add(&r->data->accesses, &r->data->names,
			     &(struct record){ .type = RECORD_COLDLITERAL,
					       .hash = cursor_u64(c, field) });
	for (uint64_t left = cursor_u64(c, field); left && status == 0; left--)
		status = read_access(r, c, strings, &source_locs);
	free(source_locs.items);
	r->end = (size_t)max_u64(r->end, c->pos);
	return status < 0 ? -1 : cursor_check(c, r->in);
}

int read_accesses(struct heap_reader *r, struct cursor c)
{
	static const char field[] = "the data accesses' strings";
	size_t start = c.pos;
	uint64_t count = cursor_u64(&c, field);
	uint64_t cold = cursor_u64(&c, field);
	uint64_t size = cursor_u64(&c, field);
	struct name_chunks chunk = { .cursor = cursor_section(&c, size, field) };

	cursor_bytes(&c, padding_of(size), field);
	int status = cursor_check(&c, r->in) < 0 ? -1 : name_chunks_next(&chunk, r->in);

	if (status >= 0 && saturating_add(count, cold) != chunk.texts.count)
		status = damage_at(r->in, start, "%zu strings are not as many as announced",
				   chunk.texts.count);
	for (size_t i = (size_t)count; status >= 0 && i < chunk.texts.count; i++)
		accesses_add(&r->data->accesses, &r->data->names,
			     &(struct record){ .type = RECORD_COLDDATA,
					       .name = name_of(chunk.texts.items[i]) });
	if (status >= 0)
		status = read_lists(r, &c, (struct strings){ chunk.texts.items, count });
	name_chunks_free(&chunk);
	return status;
}

static void put_access(struct buffer *out, const struct record *record, struct name_table *strings)
{
	bool literal = record->type == RECORD_LITERAL;

	put_le64(out, literal ? record->hash : name_table_add(strings, &record->name));
	put_byte(out, literal);
	put_le64(out, record->count);
	put_le64(out, record->frame_count);
	for (size_t i = 0; i < record->frame_count; i++) {
		put_le64(out, name_table_add(strings, &record->frames[i].name));
		put_le32(out, record->frames[i].line);
	}
}

/* A cold symbol is listed twice: among the strings, and after them. */
static int put_strings(struct buffer *out, const struct access_store *accesses,
		       struct name_table *strings, struct report *report)
{
	ARRAY(struct bytes) texts = { 0 };

	for (size_t i = 0; i < accesses->records.count; i++)
		if (accesses->records.items[i].type == RECORD_COLDDATA)
			name_table_add(strings, &accesses->records.items[i].name);
	for (name_id id = 0; id < name_table_size(strings); id++)
		ARRAY_PUSH(texts, name_at(strings, id)->text);
	for (size_t i = 0; i < accesses->records.count; i++)
		if (accesses->records.items[i].type == RECORD_COLDDATA)
			ARRAY_PUSH(texts, accesses->records.items[i].name.text);
	put_le64(out, name_table_size(strings));
	put_le64(out, texts.count - name_table_size(strings));
	int status = put_name_section(out, texts.items, texts.count, "symbol or file name", report);

	free(texts.items);
	return status;
}

int put_accesses(struct buffer *out, const struct access_store *accesses, struct report *report)
{
	struct name_table strings = { 0 };
	struct buffer cold = { 0 };
	struct buffer records = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < accesses->records.count; i++) {
		const struct record *record = &accesses->records.items[i];

		if (record->type == RECORD_COLDLITERAL) {
			put_le64(&cold, record->hash);
		} else if (record->type != RECORD_COLDDATA) {
			put_access(&records, record, &strings);
			count++;
		}
	}
	int status = put_strings(out, accesses, &strings, report);

	put_le64(out, cold.len / 8);
	put_bytes(out, buffer_bytes(&cold));
	put_le64(out, count);
	put_bytes(out, buffer_bytes(&records));
	name_table_free(&strings);
	buffer_free(&cold);
	buffer_free(&records);
	return status;
}
