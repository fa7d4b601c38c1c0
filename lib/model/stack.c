#include "model/stack.h"

#include "base/number.h"

void put_heap_stack(struct buffer *out, const struct frame *frames, size_t count,
		    const struct name *own)
{
	for (size_t i = 0; i < count; i++) {
		if (i)
			put_byte(out, ',');
		if (i + 1 == count && names_equal(&frames[i].name, own))
			put_byte(out, '.');
		else if (!name_has_text(&frames[i].name))
			put_hash(out, frames[i].name.hash);
		else
			put_name(out, &frames[i].name);
		put_byte(out, ':');
		put_decimal(out, frames[i].line);
		put_byte(out, '/');
		put_decimal(out, frames[i].column);
		if (frames[i].inlined)
			put_byte(out, 'i');
	}
}

void put_source_line(struct buffer *out, const struct frame *frame)
{
	put_name(out, &frame->name);
	put_byte(out, ':');
	put_decimal(out, frame->line);
}

/* Take a number off the front of *text. */
static bool take_u32(struct bytes *text, uint32_t *number)
{
	uint64_t value = 0;
	size_t len = 0;

	for (; len < text->len && (unsigned)text->data[len] - '0' <= 9 && value <= UINT32_MAX;
	     len++)
		value = value * 10 + text->data[len] - '0';
	*text = bytes_after(*text, len);
	*number = (uint32_t)value;
	return len && value <= UINT32_MAX;
}

static bool parse_location(struct bytes text, struct frame *frame)
{
	frame->column = 0;
	if (!take_u32(&text, &frame->line))
		return false;
	if (text.len && text.data[0] == '/') {
		text = bytes_after(text, 1);
		if (!take_u32(&text, &frame->column))
			return false;
	}
	return text.len == 0;
}

static bool parse_frame_name(struct bytes text, const struct name *own, struct arena *scratch,
			     struct name *name)
{
	if (own && bytes_are(text, ".")) {
		*name = *own;
		return true;
	}
	return text.len && parse_name(text, scratch, name);
}

/* "NAME:LOCATION". Names may hold colons, and locations cannot. */
static bool parse_placed_frame(struct bytes text, const struct name *own, struct arena *scratch,
			       struct frame *frame)
{
	size_t colon = bytes_find_last(text, ':');

	return colon < text.len && parse_location(bytes_after(text, colon + 1), frame) &&
	       parse_frame_name(bytes_of(text.data, colon), own, scratch, &frame->name);
}

const char *parse_heap_stack(struct bytes text, const struct name *own, struct arena *scratch,
			     frame_list *frames, struct bytes *culprit)
{
	while (bytes_split(&text, ',', culprit)) {
		struct bytes piece = *culprit;

		if (frames->count == DEEPEST_HEAP_STACK)
			return "at most 10000 frames";
		ARRAY_RESERVE(*frames, frames->count + 1);
		struct frame *frame = &frames->items[frames->count++];

		*frame = (struct frame){ .inlined = piece.len && piece.data[piece.len - 1] == 'i' };
		piece.len -= frame->inlined;
		if (!parse_placed_frame(piece, own, scratch, frame))
			return "a frame (NAME:LINE/COLUMN)";
	}
	return NULL;
}

const char *parse_source_line(struct bytes text, struct arena *scratch, frame_list *frames)
{
	struct frame frame = { 0 };

	if (!parse_placed_frame(text, NULL, scratch, &frame) || frame.column ||
	    !name_has_text(&frame.name))
		return "FILE:LINE";
	ARRAY_PUSH(*frames, frame);
	return NULL;
}
