#include "lines/blocks.h"

#include "base/lanes.h"
#include "base/number.h"

enum { BLOCK_SIZE = 256 << 10, LARGEST_BLOCK = 16 << 20 };

static size_t count_newlines(struct bytes text)
{
	enum { STRIDE = 64 * sizeof(lanes) }; /* no lane can overflow */
	size_t count = 0;

	for (; text.len >= STRIDE; text = bytes_after(text, STRIDE)) {
		lanes found = { 0 };

#pragma GCC unroll 8
		for (size_t i = 0; i < STRIDE; i += sizeof found)
			found -= (lanes)(load_lanes(text.data + i) == '\n');
		for (size_t i = 0; i < sizeof found; i++)
			count += (size_t)found[i];
	}
	for (size_t i = 0; i < text.len; i++)
		count += text.data[i] == '\n';
	return count;
}

/* The whole lines in the first `size` bytes that are left. */
static struct bytes whole_lines(const struct input *in, size_t size)
{
	struct bytes text = bytes_after(buffer_bytes(&in->buffer), in->position);

	text.len = (size_t)min_u64(text.len, size);
	while (text.len && text.data[text.len - 1] != '\n')
		text.len--;
	return text;
}

/* What is left of the input moves to the memory of `store`, which gets the old memory. */
static void change_buffers(struct input *in, struct buffer *store)
{
	struct buffer old = in->buffer;

	store->len = 0;
	put_bytes(store, bytes_after(buffer_bytes(&old), in->position));
	in->buffer = *store;
	in->position = 0;
	*store = old;
}

static void buffer_lines(struct input *in, size_t least)
{
	const struct buffer *b = &in->buffer;

	input_fill_to(in, least);
	for (size_t searched = 0; !in->at_end && b->len < LARGEST_BLOCK &&
				  !memchr(b->data + searched, '\n', b->len - searched);
	     input_fill(in))
		searched = b->len;
}

bool take_line_block(struct input *in, bool waits, struct buffer *store, struct input *block)
{
	bool reads = !in->at_end;
	struct bytes lines = { 0 };

	/* Reading into the caller's own memory leaves the lines in the cache of its processor. */
	if (reads) {
		change_buffers(in, store);
		buffer_lines(in, waits ? BLOCK_SIZE : 1);
	}
	for (size_t size = reads ? LARGEST_BLOCK : BLOCK_SIZE; !lines.len && size <= LARGEST_BLOCK;
	     size *= 2)
		lines = whole_lines(in, size);
	*block = (struct input){ .name = in->name,
				 .number = in->number,
				 .line = in->line,
				 .at_end = true,
				 .buffer = { (unsigned char *)lines.data, lines.len, lines.len } };
	in->line += count_newlines(lines);
	in->position += lines.len;
	if (reads)
		change_buffers(in, store);
	return lines.len != 0;
}
