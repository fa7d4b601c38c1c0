#include "format/ondisk/name_chunks.h"

#include <inttypes.h>

#include "base/inflate.h"
#include "base/md5.h"

enum { NAME_SEPARATOR = 1 };

/* Names that differ take a byte or more each, however well they are compressed. */
enum { MOST_NAMES_IN_BYTE = 16 };

/* `packed_len` is 0 if the names are not compressed. */
static struct bytes take_chunk(struct cursor *c, uint64_t *plain_len, uint64_t *packed_len)
{
	*plain_len = cursor_uleb(c, "the length of the names");
	*packed_len = cursor_uleb(c, "the compressed length of the names");
	return cursor_bytes(c, *packed_len ? *packed_len : *plain_len, "the names");
}

void name_chunks_skip(struct cursor *c)
{
	uint64_t plain_len, packed_len;

	cursor_skip_zeros(c);
	take_chunk(c, &plain_len, &packed_len);
}

int name_chunks_next(struct name_chunks *chunks, const struct input *in)
{
	struct cursor *c = &chunks->cursor;

	cursor_skip_zeros(c);
	if (cursor_left(c) == 0)
		return 0;
	size_t start = c->pos;
	uint64_t plain_len, packed_len;
	struct bytes rest = take_chunk(c, &plain_len, &packed_len);

	if (cursor_check(c, in) < 0)
		return -1;
	if (packed_len) {
		if (!inflate_size_possible(packed_len, plain_len))
			return damage_at(in, start,
					 "%" PRIu64 " bytes of names cannot inflate to %" PRIu64,
					 packed_len, plain_len);
		unsigned char *plain = buffer_reserve(&chunks->inflated, (size_t)plain_len);
		const char *fault = inflate_zlib(rest, plain, (size_t)plain_len);

		if (fault)
			return damage_at(in, start, "compressed names: %s", fault);
		rest = bytes_of(plain, (size_t)plain_len);
	}
	chunks->texts.count = 0;
	for (struct bytes text; bytes_split(&rest, NAME_SEPARATOR, &text);) {
		if (packed_len && chunks->texts.count / MOST_NAMES_IN_BYTE >= packed_len)
			return damage_at(in, start, "more than %d names for each compressed byte",
					 MOST_NAMES_IN_BYTE);
		ARRAY_PUSH(chunks->texts, text);
	}
	ARRAY_RESERVE(chunks->hashes, chunks->texts.count);
	md5_hash_many(chunks->texts.items, chunks->texts.count, chunks->hashes.items);
	return 1;
}

void name_chunks_free(struct name_chunks *chunks)
{
	free(chunks->texts.items);
	free(chunks->hashes.items);
	buffer_free(&chunks->inflated);
}

int put_name_section(struct buffer *out, const struct bytes *texts, size_t count, const char *what,
		     struct report *report)
{
	size_t len = count - 1;
	size_t start = out->len + 8;

	for (size_t i = 0; i < count; i++) {
		if (texts[i].len == 0 || memchr(texts[i].data, NAME_SEPARATOR, texts[i].len))
			return report_fatal(
				report,
				"the format cannot hold the %s \"%s\", which is empty or "
				"has the byte 1",
				what, excerpt(texts[i]).text);
		len += texts[i].len;
	}
	put_le64(out, 0);
	if (count)
		put_uleb(out, len);
	for (size_t i = 0; i < count; i++) {
		/* The first name follows the compressed length, which is 0. */
		put_byte(out, i ? NAME_SEPARATOR : 0);
		put_bytes(out, texts[i]);
	}
	store_le64(out->data + start - 8, out->len - start);
	put_zeros(out, padding_of(out->len - start));
	return 0;
}
