#include "model/name.h"

#include "base/lanes.h"
#include "base/number.h"

int name_compare(const struct name *a, const struct name *b)
{
	if (name_has_text(a) && name_has_text(b))
		return bytes_compare(a->text, b->text);
	if (name_has_text(a) || name_has_text(b))
		return name_has_text(a) ? -1 : 1;
	return COMPARE(a->hash, b->hash);
}

static bool is_plain_ascii(unsigned char c)
{
	return c > ' ' && c < 0x7f && c != '%' && c != ',' && c != '#';
}

static inline lanes unplain_lanes(lanes c)
{
	return (lanes)((c <= ' ') | (c == 0x7f) | (c == '%') | (c == ',') | (c == '#'));
}

/* The same test on a whole text, which goes to `copy` on the way unless that is null. */
static inline bool all_plain_ascii(struct bytes text, unsigned char *copy)
{
	lanes found = { 0 };

	if (text.len < sizeof found) {
		for (size_t i = 0; i < text.len; i++)
			if (!is_plain_ascii(text.data[i]))
				return false;
		if (copy)
			memcpy(copy, text.data, text.len);
		return true;
	}
	for (size_t i = 0, last = text.len - sizeof found; i < text.len; i += sizeof found) {
		size_t at = i < last ? i : last;
		lanes c = load_lanes(text.data + at);

		found |= unplain_lanes(c);
		if (copy)
			memcpy(copy + at, &c, sizeof c);
	}
	return !any_lane(found);
}

/* How many bytes at the start of `text` make one character that needs no escape. */
static size_t plain_length(struct bytes text)
{
	return is_plain_ascii(text.data[0]) ? 1 : utf8_length(text);
}

/* Would the text, as it is, be read as something other than a name? */
static inline bool is_reserved(struct bytes text)
{
	uint64_t hash;

	if (text.len == 1)
		return text.data[0] == '.' || text.data[0] == '-';
	return (text.data[0] == '0' && parse_hash(text, &hash)) ||
	       bytes_start_with(text, "\xef\xbb\xbf");
}

bool name_is_plain(const struct name *name)
{
	struct bytes text = name->text;

	if (!name_has_text(name) || text.len == 0 || is_reserved(text))
		return false;
	if (all_plain_ascii(text, NULL))
		return true;
	for (size_t len; text.len; text = bytes_after(text, len))
		if ((len = plain_length(text)) == 0)
			return false;
	return true;
}

static void put_escaped(struct buffer *out, struct bytes text)
{
	static const char digits[] = "0123456789ABCDEF";

	for (bool forced = is_reserved(text); text.len; forced = false) {
		size_t len = forced ? 0 : plain_length(text);

		if (len) {
			put_bytes(out, bytes_of(text.data, len));
		} else {
			put_byte(out, '%');
			put_byte(out, digits[text.data[0] >> 4]);
			put_byte(out, digits[text.data[0] & 15]);
		}
		text = bytes_after(text, len ? len : 1);
	}
}

void put_name(struct buffer *out, const struct name *name)
{
	if (!name_has_text(name))
		put_hash(out, name->hash);
	else if (name->text.len == 0)
		put_byte(out, '%');
	else if (!is_reserved(name->text) &&
		 all_plain_ascii(name->text, buffer_reserve(out, name->text.len)))
		out->len += name->text.len;
	else
		put_escaped(out, name->text);
}

void put_shown_name(struct buffer *out, const struct name *name)
{
	size_t start = out->len;

	put_name(out, name);
	escape_controls(out, start);
}

static bool unescape(struct bytes spelling, struct arena *scratch, struct name *name)
{
	unsigned char *text = arena_allocate(scratch, spelling.len);
	size_t len = 0;
	bool well_formed = true;

	for (size_t i = 0; i < spelling.len; i++) {
		const unsigned char *at = spelling.data + i;

		text[len++] = *at;
		if (*at != '%')
			continue;
		if (spelling.len - i < 3 || hex_value(at[1]) < 0 || hex_value(at[2]) < 0) {
			well_formed = false;
			continue;
		}
		text[len - 1] = (unsigned char)(hex_value(at[1]) * 16 + hex_value(at[2]));
		i += 2;
	}
	*name = name_of(bytes_of(text, len));
	return well_formed;
}

bool parse_name(struct bytes spelling, struct arena *scratch, struct name *name)
{
	uint64_t hash;

	if (spelling.len && spelling.data[0] == '0' && parse_hash(spelling, &hash))
		*name = name_of_hash(hash);
	else if (bytes_are(spelling, "%"))
		*name = name_of(bytes_of_string(""));
	else if (memchr(spelling.data, '%', spelling.len))
		return unescape(spelling, scratch, name);
	else
		*name = name_of(spelling);
	return true;
}

struct excerpt name_excerpt(const struct name *name)
{
	struct buffer spelling = { 0 };

	put_name(&spelling, name);
	struct excerpt cut = excerpt(buffer_bytes(&spelling));

	buffer_free(&spelling);
	return cut;
}

/* Does the text end as "a.c" and "a.c++" do? */
static bool ends_in_extension(struct bytes text)
{
	enum { LONGEST_EXTENSION = 5 };

	for (size_t len = 0; len <= LONGEST_EXTENSION && len < text.len; len++) {
		unsigned char c = text.data[text.len - 1 - len];

		if (c == '.')
			return len > 0;
		if (!is_digit(c) && (unsigned)(c | 0x20) - 'a' >= 26 && c != '+')
			break;
	}
	return false;
}

/* Not half of "::", nor that of a drive or a URL. It is neither the first byte nor the last. */
static bool is_lone_colon(const unsigned char *at)
{
	return at[0] == ':' && at[-1] != ':' && at[1] != ':' && at[1] != '/' && at[1] != '\\';
}

/*
 * Either side may hold colons. Those in "-[Class selector:]" never separate, and blocks and lambdas
 * have that in the middle of their names. Of the others, the last one after a file's extension
 * wins, or else the last of all, unless a semicolon has already ended the file.
 */
size_t old_static_separator(struct bytes text)
{
	size_t found = text.len;
	bool file_has_ended = false;

	if (!text.len || !memchr(text.data, ':', text.len))
		return found;
	size_t last_bracket = bytes_find_last(text, ']');

	for (size_t i = 1; i + 1 < text.len; i++) {
		const unsigned char *at = text.data + i;

		if (*at == '[' && (at[-1] == '-' || at[-1] == '+') && i < last_bracket &&
		    last_bracket < text.len) {
			i += bytes_find(bytes_after(text, i), "]");
		} else if (*at == ';') {
			found = text.len;
			file_has_ended = true;
		} else if (is_lone_colon(at) && ends_in_extension(bytes_of(text.data, i))) {
			found = i;
			file_has_ended = true;
		} else if (is_lone_colon(at) && !file_has_ended) {
			found = i;
		}
	}
	return found;
}

bool looks_like_old_static(struct bytes text)
{
	struct bytes file = bytes_of(text.data, old_static_separator(text));

	return file.len < text.len &&
	       (memchr(file.data, '.', file.len) || memchr(file.data, '/', file.len) ||
		memchr(file.data, '\\', file.len) || bytes_are(file, "-") ||
		bytes_are(file, "<stdin>") || bytes_are(file, "<unknown>"));
}

size_t new_static_separator(struct bytes text)
{
	size_t found = memchr(text.data, ';', text.len) ? bytes_find_last(text, ';') : 0;

	return found > 0 && found + 1 < text.len ? found : text.len;
}

struct bytes without_file(struct bytes text)
{
	size_t separator = new_static_separator(text);

	if (separator == text.len)
		separator = old_static_separator(text);
	return separator < text.len ? bytes_after(text, separator + 1) : text;
}

struct bytes without_clone_suffixes(struct bytes text)
{
	static const char *const suffixes[] = { ".llvm.", ".part." };

	for (size_t i = 0; i < COUNT_OF(suffixes) && memchr(text.data, '.', text.len); i++) {
		size_t end = bytes_find_last(text, '.') + 1;
		size_t len = strlen(suffixes[i]);

		if (end >= len && bytes_start_with(bytes_after(text, end - len), suffixes[i]))
			text.len = end - len;
	}
	return text;
}

struct bytes without_old_clone_suffix(struct bytes text)
{
	return bytes_of(text.data, bytes_find(text, ".llvm."));
}

static struct name with_separator(struct name name, size_t position, unsigned char separator,
				  struct arena *scratch)
{
	if (position == name.text.len)
		return name;
	unsigned char *text = arena_copy(scratch, name.text.data, name.text.len);

	text[position] = separator;
	return name_of(bytes_of(text, name.text.len));
}

struct name name_in_new_spelling(struct name name, struct arena *scratch)
{
	if (!name_has_text(&name))
		return name;
	return with_separator(name, old_static_separator(name.text), ';', scratch);
}

struct name name_in_old_spelling(struct name name, struct arena *scratch)
{
	if (!name_has_text(&name))
		return name;
	return with_separator(name, new_static_separator(name.text), ':', scratch);
}
