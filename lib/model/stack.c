#include "model/stack.h"

#include "base/number.h"

void put_heap_stack(struct buffer *out, const struct frame *frames, size_t count,
		    const struct name *own)
{
	for (const struct frame *frame = frames, *end = frames + count; frame < end; frame++) {
		bool is_own = frame + 1 == end && own && names_equal(&frame->name, own);

		if (is_own)
			put_byte(out, '.');
		else if (name_has_text(&frame->name))
			put_name(out, &frame->name);
		unsigned char *at = buffer_reserve(out, HASH_SIZE + 2 * DECIMAL_RESERVE + 4);

		if (!is_own && !name_has_text(&frame->name))
			at = write_hash(at, frame->name.hash);
		*at = ':';
		at = write_decimal(at + 1, frame->line);
		*at = '/';
		at = write_decimal(at + 1, frame->column);
		*at = 'i';
		at += frame->inlined;
		*at = ',';
		buffer_end_at(out, at + (frame + 1 < end));
	}
}

void put_location(struct buffer *out, uint64_t location, int separator)
{
	put_decimal(out, location >> 32);
	if ((uint32_t)location) {
		put_byte(out, separator);
		put_decimal(out, (uint32_t)location);
	}
}

void put_frame_checksum(struct buffer *out, uint64_t checksum)
{
	if (checksum) {
		put_byte(out, '#');
		put_decimal(out, checksum);
	}
}

void put_call_site(struct buffer *out, uint64_t location)
{
	put_byte(out, ':');
	put_location(out, location, '/');
	put_byte(out, ',');
}

void put_sample_stack(struct buffer *out, const struct frame *frames, size_t count, size_t own)
{
	for (size_t i = 0; i < count; i++) {
		if (i == own)
			put_byte(out, '.');
		else
			put_name(out, &frames[i].name);
		put_frame_checksum(out, frames[i].checksum);
		if (i + 1 < count)
			put_call_site(out, frame_location(&frames[i]));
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

	for (; len < text->len && is_digit(text->data[len]) && value <= UINT32_MAX; len++)
		value = value * 10 + text->data[len] - '0';
	*text = bytes_after(*text, len);
	*number = (uint32_t)value;
	return len && value <= UINT32_MAX;
}

bool parse_location(struct bytes text, int separator, uint64_t *location)
{
	uint32_t line;
	uint32_t discriminator = 0;

	if (!take_u32(&text, &line))
		return false;
	if (text.len && text.data[0] == separator) {
		text = bytes_after(text, 1);
		if (!take_u32(&text, &discriminator))
			return false;
	}
	*location = location_of(line, discriminator);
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

/* Take ":LOCATION" off the end of *text. Names may hold colons, and locations cannot. */
static bool take_location(struct bytes *text, struct frame *frame)
{
	size_t colon = bytes_find_last(*text, ':');
	uint64_t location;

	if (colon == text->len || !parse_location(bytes_after(*text, colon + 1), '/', &location))
		return false;
	set_frame_location(frame, location);
	text->len = colon;
	return true;
}

static bool parse_placed_frame(struct bytes text, const struct name *own, struct arena *scratch,
			       struct frame *frame)
{
	return take_location(&text, frame) && parse_frame_name(text, own, scratch, &frame->name);
}

static bool take_checksum(struct bytes *text, struct frame *frame)
{
	const unsigned char *mark = memchr(text->data, '#', text->len);
	struct bytes whole = *text;

	text->len = mark ? (size_t)(mark - text->data) : text->len;
	return !mark || parse_decimal(bytes_after(whole, text->len + 1), &frame->checksum);
}

const char *parse_sample_stack(struct bytes text, const struct name *own, struct arena *scratch,
			       frame_list *frames, size_t *own_frame, struct bytes *culprit)
{
	size_t owns = *own_frame < frames->count;

	while (bytes_split(&text, ',', culprit)) {
		struct bytes piece = *culprit;
		struct frame frame = { 0 };

		if (frames->count > DEEPEST_NESTING)
			return "functions that are nested at most 1000 deep";
		if (text.data && !take_location(&piece, &frame))
			return "a frame with its location (NAME:OFFSET or NAME:OFFSET/DISCRIMINATOR)";
		if (!take_checksum(&piece, &frame) ||
		    !parse_frame_name(piece, own, scratch, &frame.name))
			return "a frame (NAME or NAME#CHECKSUM)";
		if (bytes_are(piece, ".")) {
			*own_frame = frames->count;
			owns++;
		}
		if (frame.checksum && !owns)
			return "a calling frame without a checksum";
		ARRAY_PUSH(*frames, frame);
	}
	culprit->len = 0;
	return owns == 1 ? NULL : "a stack with one \".\", the line's own function";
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
