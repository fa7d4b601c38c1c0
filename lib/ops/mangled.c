#include "ops/mangled.h"

#define DIGITS "0123456789"

static bool is_among(struct bytes text, size_t at, const char *set)
{
	return at < text.len && text.data[at] && strchr(set, text.data[at]);
}

static size_t skip_all(struct bytes text, size_t at, const char *set)
{
	while (is_among(text, at, set))
		at++;
	return at;
}

/* Past the mark of mangling, which a prefix may precede, and past the offsets of a thunk. */
static size_t encoding_start(struct bytes name)
{
	size_t mark = bytes_start_with(name, "_R") ? 0 : bytes_find(name, "_Z");

	if (mark == name.len)
		return mark;
	if (is_among(name, mark + 2, "T") && is_among(name, mark + 3, "hv"))
		return skip_all(name, mark + 4, DIGITS "n_");
	return mark + 2;
}

/* Past the code at `at`, with any digits in it that are no length. */
static size_t skip_code(struct bytes name, size_t at)
{
	size_t end = skip_all(name, at + 1, DIGITS);

	if (is_among(name, at, "STA") && is_among(name, end, "_"))
		return end + 1;
	if (is_among(name, at, "S") && is_among(name, end, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
	    is_among(name, end + 1, "_"))
		return end + 2;
	if (is_among(name, at, "CD") && end > at + 1)
		return at + 2;
	if (is_among(name, at, "L") && is_among(name, at + 1, "abchijlmstxy"))
		return skip_all(name, at + 2, DIGITS "n");
	return at + 1;
}

/* Of the identifier at `at`, with its digits; 0 if there is none. */
static size_t identifier_length(struct bytes name, size_t at)
{
	size_t end = at;
	size_t len = 0;

	for (; is_among(name, end, DIGITS) && len <= name.len; end++)
		len = 10 * len + (size_t)(name.data[end] - '0');
	if (len == 0 || len > name.len - end || (len == 1 && name.data[end] == '_'))
		return 0;
	return end - at + len;
}

bool next_identifier(struct bytes name, size_t *at, struct bytes *identifier)
{
	for (size_t i = *at ? *at : encoding_start(name); i < name.len; i = skip_code(name, i)) {
		size_t len = identifier_length(name, i);

		if (len) {
			*identifier = bytes_of(name.data + i, len);
			*at = i + len;
			return true;
		}
	}
	return false;
}

/* Where the function's scopes and own name end. Leaves the last identifier among them in *own. */
static size_t skip_qualified_name(struct bytes name, struct bytes *own)
{
	size_t at = encoding_start(name);
	bool is_nested = is_among(name, at, "NZ");

	while (at < name.len && !is_among(name, at, "IE")) {
		size_t len = identifier_length(name, at);

		if (len)
			*own = bytes_after(bytes_of(name.data, at + len),
					   skip_all(name, at, DIGITS));
		at = len ? at + len : skip_code(name, at);
		if (len && !is_nested)
			break;
	}
	return at;
}

bool is_template_instance(struct bytes name)
{
	struct bytes own;

	return is_among(name, skip_qualified_name(name, &own), "I");
}

struct bytes unqualified_name(struct bytes name)
{
	struct bytes own = name;

	skip_qualified_name(name, &own);
	return own;
}

struct bytes signature_of(struct bytes name)
{
	struct bytes own = unqualified_name(name);
	size_t end = (size_t)(own.data - name.data) + own.len;

	return bytes_after(name, end + is_among(name, end, "E"));
}

static size_t base62_run(struct bytes text, size_t start)
{
	size_t end = start;

	while (end < text.len && ((unsigned)(text.data[end] | 0x20) - 'a' < 26 ||
				  (unsigned)text.data[end] - '0' < 10))
		end++;
	return end < text.len && text.data[end] == '_' ? end + 1 - start : 0;
}

/* How many bytes from `at` on differ between two builds of one Rust program. */
static size_t rust_hash_length(struct bytes text, size_t at)
{
	enum { LEGACY_HASH = sizeof "17h0123456789abcdefE" - 1, LONGEST_BACKREF = 3 };
	struct bytes rest = bytes_after(text, at);

	if (rest.len == LEGACY_HASH && bytes_start_with(rest, "17h"))
		return rest.len;
	if (!bytes_start_with(text, "_R"))
		return 0;
	if (bytes_start_with(rest, "Cs"))
		return base62_run(text, at);
	return rest.data[0] == 'B' && base62_run(text, at + 1) <= LONGEST_BACKREF
		       ? base62_run(text, at)
		       : 0;
}

void put_without_rust_hashes(struct buffer *out, struct bytes name)
{
	for (size_t at = 0; at < name.len;) {
		size_t skipped = rust_hash_length(name, at);

		if (!skipped)
			put_byte(out, name.data[at]);
		at += skipped ? skipped : 1;
	}
}
