#include "format/heap/yaml_syntax.h"

#include "base/number.h"

static struct bytes rest_of(const struct yaml *y)
{
	return bytes_of(y->at, (size_t)(y->end - y->at));
}

static bool is_space(const struct yaml *y, const unsigned char *at)
{
	return at == y->end || is_blank(*at) || *at == '\n' || *at == '\r';
}

static void skip_space(struct yaml *y)
{
	for (bool in_comment = false; y->at < y->end; y->at++) {
		if (*y->at == '\n') {
			y->line_start = y->at + 1;
			y->in->line++;
			in_comment = false;
		} else if (y->at == y->line_start && bytes_start_with(rest_of(y), "\xef\xbb\xbf")) {
			y->at += 2;
			y->line_start += 3;
		} else if (*y->at == '#') {
			in_comment = true;
		} else if (!in_comment && !is_space(y, y->at)) {
			return;
		}
	}
}

static bool is_at_word(const struct yaml *y, const char *word)
{
	return bytes_start_with(rest_of(y), word) && is_space(y, y->at + strlen(word));
}

static bool is_at_document_mark(const struct yaml *y)
{
	return y->at == y->line_start && (is_at_word(y, "---") || is_at_word(y, "..."));
}

/* -1 where a document ends. */
static long next_column(struct yaml *y)
{
	skip_space(y);
	return y->at == y->end || is_at_document_mark(y) ? -1 : (long)(y->at - y->line_start);
}

static int expected(const struct yaml *y, const char *what)
{
	struct bytes rest = rest_of(y);
	struct bytes line;

	if (rest.len == 0 || !bytes_split(&rest, '\n', &line))
		return damage_in_line(y->in, "truncated: expected %s, found the end of the file",
				      what);
	if (memchr(line.data, '\r', bare_line(line).len))
		return damage_in_line(y->in, CARRIAGE_RETURN_IN_LINE);
	return damage_in_line(y->in, "expected %s, found \"%s\"", what,
			      excerpt(bare_line(line)).text);
}

struct yaml yaml_over(struct input *in)
{
	struct bytes text = input_bytes(in);

	in->line = 1;
	return (struct yaml){ in, text.data, text.data + text.len, text.data, { 0 } };
}

bool yaml_next_document(struct yaml *y, struct yaml_nest *top)
{
	*top = (struct yaml_nest){ .indent = -1 };
	while (next_column(y) < 0 && y->at < y->end)
		y->at += 3;
	return y->at < y->end;
}

bool yaml_is_at_list(struct yaml *y)
{
	return next_column(y) >= 0 && (*y->at == '[' || is_at_word(y, "-"));
}

int yaml_open(struct yaml *y, const struct yaml_nest *parent, bool is_map, struct yaml_nest *nest)
{
	long column = next_column(y);

	*nest = (struct yaml_nest){ .is_map = is_map, .indent = column };
	if (column >= 0 && *y->at == (is_map ? '{' : '[')) {
		nest->closer = is_map ? '}' : ']';
		y->at++;
		return 0;
	}
	/* The dashes of a list may stand right under its key. */
	nest->empty = column < parent->indent + (is_map || !parent->is_map || !is_at_word(y, "-"));
	if (parent->closer || (!nest->empty && is_map == yaml_is_at_list(y)))
		return expected(y, is_map ? "a map" : "a list");
	return 0;
}

static void put_utf8(struct buffer *out, uint32_t code)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);

	put_byte(out, leads[more] | (int)(code >> 6 * more));
	while (more--)
		put_byte(out, 0x80 | (int)(code >> 6 * more & 0x3f));
}

/* Take what follows a backslash, and give the character that it stands for. */
static bool take_escape(struct yaml *y, uint32_t *code)
{
	static const char letters[] = "0abt\tnvfre \"/\\N_LP";
	static const uint16_t codes[] = { 0,   '\a', '\b', '\t', '\t', '\n', '\v', '\f',   '\r',
					  033, ' ',  '"',  '/',  '\\', 0x85, 0xa0, 0x2028, 0x2029 };
	struct bytes rest = rest_of(y);
	const char *named = memchr(letters, *y->at, sizeof letters - 1);
	size_t digits = *y->at == 'x' ? 2 : *y->at == 'u' ? 4 : *y->at == 'U' ? 8 : 0;

	*code = named ? codes[named - letters] : 0;
	for (size_t i = 1; i <= digits; i++) {
		if (i == rest.len || hex_value(rest.data[i]) < 0)
			return false;
		*code = *code << 4 | (uint32_t)hex_value(rest.data[i]);
	}
	if ((!named && !digits) || *code > 0x10ffff)
		return false;
	y->at += 1 + digits;
	return true;
}

static int read_quoted(struct yaml *y, struct bytes *text)
{
	unsigned char quote = *y->at++;

	for (y->scalar.len = 0; y->at < y->end && *y->at != '\n';) {
		unsigned char c = *y->at++;
		uint32_t code;

		if (c == '\\' && quote == '"' && y->at < y->end) {
			if (!take_escape(y, &code)) {
				y->at--;
				return expected(y, "one of YAML's escapes");
			}
			put_utf8(&y->scalar, code);
		} else if (c != quote) {
			put_byte(&y->scalar, c);
		} else if (quote == '\'' && bytes_start_with(rest_of(y), "'")) {
			put_byte(&y->scalar, *y->at++);
		} else {
			*text = buffer_bytes(&y->scalar);
			return 0;
		}
	}
	return expected(y, "a closing quote");
}

static int read_scalar(struct yaml *y, bool in_flow, struct bytes *text)
{
	const unsigned char *start = y->at;

	if (y->at < y->end && (*y->at == '"' || *y->at == '\''))
		return read_quoted(y, text);
	if (y->at < y->end && *y->at && strchr("&*!|>", *y->at))
		return expected(y, "a value without an anchor, alias, tag or block");
	for (; y->at < y->end; y->at++) {
		unsigned char c = *y->at;

		if (c == '\n' || c == '\r' || (c == ':' && is_space(y, y->at + 1)) ||
		    (c == '#' && is_blank(y->at[-1])) ||
		    ((in_flow || y->at == start) &&
		     (c == ',' || (c | 0x20) == '{' || (c | 0x20) == '}')))
			break;
	}
	*text = trim_blanks(bytes_of(start, (size_t)(y->at - start)));
	return text->len ? 0 : expected(y, "a value");
}

int yaml_scalar(struct yaml *y, const struct yaml_nest *parent, struct bytes *text)
{
	if (next_column(y) <= (parent->closer ? -1 : parent->indent))
		return expected(y, "a value");
	return read_scalar(y, parent->closer, text);
}

static int next_in_flow(struct yaml *y, const struct yaml_nest *nest)
{
	bool separated = !nest->started;

	if (nest->started && next_column(y) >= 0 && *y->at == ',') {
		separated = true;
		y->at++;
	}
	if (next_column(y) >= 0 && *y->at == nest->closer) {
		y->at++;
		return 0;
	}
	return separated ? 1 : expected(y, nest->is_map ? "a comma or }" : "a comma or ]");
}

static int next_in_block(struct yaml *y, const struct yaml_nest *nest)
{
	long column = next_column(y);

	if (nest->empty || column < nest->indent)
		return 0;
	if (column > nest->indent)
		return expected(y, "a line that is indented like those before it");
	if (nest->is_map)
		return 1;
	if (!is_at_word(y, "-"))
		return 0;
	y->at++;
	return 1;
}

int yaml_next(struct yaml *y, struct yaml_nest *nest, struct bytes *key)
{
	int status = nest->closer ? next_in_flow(y, nest) : next_in_block(y, nest);
	const unsigned char *start = y->at;

	nest->started = true;
	if (status <= 0 || !nest->is_map)
		return status;
	if (read_scalar(y, nest->closer, key) < 0)
		return -1;
	if (y->at == y->end || *y->at != ':') {
		y->at = start;
		return expected(y, "a key and a colon");
	}
	y->at++;
	return 1;
}
