#include "base/controls.h"

#include <stdio.h>

size_t utf8_length(struct bytes text)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	unsigned char lead = text.data[0];
	size_t len = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	uint32_t code = lead & (0x7fU >> len);

	if (lead < 0xc0 || lead > 0xf4 || text.len < len)
		return 0;
	for (size_t i = 1; i < len; i++) {
		if ((text.data[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text.data[i] & 0x3fU);
	}
	return code < least[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0 : len;
}

/* Take a character off a non-empty text. A byte that is not UTF-8 counts as Latin-1. */
static struct bytes take_character(struct bytes *rest, bool *is_control)
{
	size_t len = rest->data[0] < 0x80 ? 0 : utf8_length(*rest);
	struct bytes character = bytes_of(rest->data, len ? len : 1);
	unsigned char code = rest->data[len && rest->data[0] == 0xc2];

	*is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
	*rest = bytes_after(*rest, character.len);
	return character;
}

bool has_controls(struct bytes text)
{
	bool is_control = false;

	while (text.len && !is_control)
		take_character(&text, &is_control);
	return is_control;
}

struct bytes format_shown(char *out, size_t size, struct bytes text)
{
	const char *end = out + size;
	bool is_control;

	for (struct bytes rest = text; rest.len; text = rest) {
		struct bytes character = take_character(&rest, &is_control);

		if (character.len * (is_control ? 3 : 1) >= (size_t)(end - out))
			break;
		for (size_t i = 0; i < character.len; i++) {
			if (is_control)
				out += snprintf(out, sizeof "%XX", "%%%02X", character.data[i]);
			else
				*out++ = (char)character.data[i];
		}
	}
	*out = '\0';
	return text;
}

void put_shown(struct buffer *out, struct bytes text)
{
	for (char piece[256]; text.len; put_string(out, piece))
		text = format_shown(piece, sizeof piece, text);
}

void escape_controls(struct buffer *out, size_t start)
{
	struct buffer shown = { 0 };

	if (out->len == start || !has_controls(bytes_after(buffer_bytes(out), start)))
		return;
	put_shown(&shown, bytes_after(buffer_bytes(out), start));
	out->len = start;
	put_bytes(out, buffer_bytes(&shown));
	buffer_free(&shown);
}

void put_masked(struct buffer *out, struct bytes text)
{
	if (!has_controls(text)) {
		put_bytes(out, text);
		return;
	}
	for (bool is_control; text.len;) {
		struct bytes character = take_character(&text, &is_control);

		put_bytes(out, is_control ? bytes_of_string("?") : character);
	}
}
