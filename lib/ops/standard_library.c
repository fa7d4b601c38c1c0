#include "ops/standard_library.h"

#include "base/number.h"
#include "model/demangle.h"

/* std's hash tables are those of hashbrown, and __rustc has the entries to the allocator. */
static const char *const crates[] = { "core", "alloc", "std", "hashbrown", "__rustc" };

static bool skip(struct bytes *rest, const char *prefix)
{
	bool found = bytes_start_with(*rest, prefix);

	if (found)
		*rest = bytes_after(*rest, strlen(prefix));
	return found;
}

static bool skip_one_of(struct bytes *rest, const char *letters)
{
	bool found = rest->len && rest->data[0] && strchr(letters, rest->data[0]);

	if (found)
		*rest = bytes_after(*rest, 1);
	return found;
}

static bool is_among(struct bytes word, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (bytes_are(word, words[i]))
			return true;
	return false;
}

/* The identifier after the length that `text` starts with; empty if there is none. */
static struct bytes first_identifier(struct bytes text, bool is_v0)
{
	size_t len = 0;

	for (; text.len && is_digit(text.data[0]) && len <= text.len; text = bytes_after(text, 1))
		len = 10 * len + (size_t)(text.data[0] - '0');
	if (is_v0)
		skip(&text, "_");
	return bytes_of(text.data, len <= text.len ? len : 0);
}

/* After _Z. The inline namespaces of libc++ and libstdc++ lie within std. */
static bool is_standard_cxx(struct bytes rest)
{
	static const char *const scopes[] = { "__gnu_cxx", "__gnu_debug", "__cxxabiv1", "__pstl" };

	/* A lambda or a local class starts with its function. */
	while (skip(&rest, "Z"))
		continue;
	if (skip(&rest, "nw") || skip(&rest, "na"))
		return true;
	if (skip(&rest, "N"))
		while (skip_one_of(&rest, "rVKRO"))
			continue;
	if (skip(&rest, "S"))
		return skip_one_of(&rest, "tabsiod");
	return is_among(first_identifier(rest, false), scopes, COUNT_OF(scopes));
}

/* By the crate of its first path. A type without one, such as T or [u8], is nobody's own. */
static bool is_standard_type(struct bytes type)
{
	size_t end = bytes_find(type, "..");
	size_t start = end;

	while (start && type.data[start - 1] != '$')
		start--;
	return end == type.len ||
	       is_among(bytes_of(type.data + start, end - start), crates, COUNT_OF(crates));
}

/* After _ZN comes a crate, or <Type as Trait>, which is the program's if either of them is. */
static bool is_standard_legacy_rust(struct bytes rest)
{
	struct bytes first = first_identifier(rest, false);

	if (!skip(&first, "_$LT$"))
		return is_among(first, crates, COUNT_OF(crates));
	size_t as = bytes_find(first, "$u20$as$u20$");

	return is_standard_type(bytes_of(first.data, as)) &&
	       is_standard_type(bytes_after(first, as));
}

static void skip_disambiguator(struct bytes *rest)
{
	struct bytes digits;

	if (skip(rest, "s"))
		bytes_split(rest, '_', &digits);
}

/* After _R, the tags of nested paths lead to the crate that defines the function or its impl. */
static bool is_standard_v0_rust(struct bytes rest)
{
	while (!skip(&rest, "C")) {
		if (skip(&rest, "N") && rest.len)
			rest = bytes_after(rest, 1);
		else if (skip_one_of(&rest, "MX"))
			skip_disambiguator(&rest);
		else if (!skip_one_of(&rest, "IY"))
			return false;
	}
	skip_disambiguator(&rest);
	return is_among(first_identifier(rest, true), crates, COUNT_OF(crates));
}

bool is_in_standard_library(const struct name *function)
{
	static const char *const allocators[] = { "malloc",         "calloc",   "realloc",
						  "aligned_alloc",  "memalign", "reallocarray",
						  "posix_memalign", "strdup",   "strndup" };

	if (!name_has_text(function))
		return false;
	struct bytes symbol = without_file(function->text);

	if (legacy_rust_end(symbol) && skip(&symbol, "_ZN"))
		return is_standard_legacy_rust(symbol);
	if (skip(&symbol, "_Z"))
		return is_standard_cxx(symbol);
	if (skip(&symbol, "_R"))
		return is_standard_v0_rust(symbol);
	return skip(&symbol, "__rust_") || skip(&symbol, "__rdl_") || skip(&symbol, "__libc_") ||
	       skip(&symbol, "__cxa_") || is_among(symbol, allocators, COUNT_OF(allocators));
}
