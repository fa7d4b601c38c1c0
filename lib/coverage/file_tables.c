#include "coverage/file_tables.h"

#include <inttypes.h>

#include "base/inflate.h"
#include "base/path.h"

/* Linux's PATH_MAX. Every relative path repeats the directory, so it needs a bound. */
enum { LONGEST_DIRECTORY = 4096 };

/* Leave *c over the table's strings. */
static int unpack(struct cursor *c, struct arena *arena, const struct input *in)
{
	size_t start = c->pos;
	uint64_t plain_len = cursor_uleb(c, "the size of the file table");
	uint64_t packed_len = cursor_uleb(c, "the compressed size of the file table");
	struct bytes packed = cursor_bytes(c, packed_len, "the compressed file table");

	if (c->missing || !packed_len)
		return cursor_check(c, in);
	if (!inflate_size_possible(packed_len, plain_len))
		return damage_at(in, start,
				 "%" PRIu64 " bytes of file names cannot inflate to %" PRIu64,
				 packed_len, plain_len);
	unsigned char *plain = arena_allocate(arena, (size_t)plain_len);
	const char *fault = inflate_zlib(packed, plain, (size_t)plain_len);

	if (fault)
		return damage_at(in, start, "compressed file table: %s", fault);
	*c = cursor_over(bytes_of(plain, (size_t)plain_len));
	return 0;
}

int file_table_read(struct file_table *table, struct cursor c, unsigned version,
		    struct arena *arena, const struct input *in)
{
	size_t start = c.pos;
	uint64_t stated = cursor_uleb(&c, "the number of files");
	size_t count = cursor_count(&c, stated, 1, "the file table");

	if (cursor_check(&c, in) < 0)
		return -1;
	if (count == 0)
		return damage_at(in, start, "the file table is empty");
	if (version >= MAPPING_WITH_COVFUN && unpack(&c, arena, in) < 0)
		return -1;
	*table = (struct file_table){ arena_allocate(arena, count * sizeof *table->entries), count,
				      version >= MAPPING_WITH_DIRECTORY };
	for (size_t i = 0; i < count; i++) {
		uint64_t len = cursor_uleb(&c, "a length");

		table->entries[i] =
			(struct table_entry){ cursor_bytes(&c, len, "a path"), NO_NAME };
		if (c.missing)
			return damage_at(in, start, "the file table ends within file %zu of %zu",
					 i + 1, count);
	}
	if (table->has_directory && table->entries[0].text.len > LONGEST_DIRECTORY)
		return damage_at(in, start, "the compilation directory is longer than %d bytes",
				 LONGEST_DIRECTORY);
	return 0;
}

name_id file_table_path(struct file_table *table, size_t index, struct name_table *paths)
{
	struct table_entry *entry = &table->entries[index];

	if (entry->path != NO_NAME)
		return entry->path;
	struct name name = name_of(entry->text);
	struct buffer joined = { 0 };

	if (table->has_directory && index > 0 && !root_length(entry->text)) {
		buffer_reserve(&joined, table->entries[0].text.len + 1 + entry->text.len);
		put_bytes(&joined, table->entries[0].text);
		if (joined.len && joined.data[joined.len - 1] != '/')
			put_byte(&joined, '/');
		put_bytes(&joined, entry->text);
		clean_path(&joined);
		name = name_of(buffer_bytes(&joined));
	}
	entry->path = name_table_add(paths, &name);
	buffer_free(&joined);
	return entry->path;
}
