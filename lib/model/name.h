/* Names of functions and vtables, and how lines spell them. */
#ifndef MODEL_NAME_H
#define MODEL_NAME_H

#include "base/arena.h"
#include "base/controls.h"
#include "base/md5.h"
#include "base/report.h"

/* Any bytes, or only their MD5. The text is borrowed. */
struct name {
	struct bytes text; /* text.data is null if only the hash is known */
	uint64_t hash;     /* beside a text, 0 means not computed yet */
};

static inline struct name name_of(struct bytes text)
{
	return (struct name){ text, 0 };
}

static inline struct name name_of_hash(uint64_t hash)
{
	return (struct name){ { NULL, 0 }, hash };
}

static inline bool name_has_text(const struct name *name)
{
	return name->text.data != NULL;
}

/* The hash of 0 stands for a call target that the profiled program could not name. */
static inline bool name_is_unknown(const struct name *name)
{
	return !name_has_text(name) && name->hash == 0;
}

static inline uint64_t name_hash(const struct name *name)
{
	if (name->hash || !name_has_text(name))
		return name->hash;
	return md5_hash(name->text.data, name->text.len);
}

static inline bool names_equal(const struct name *a, const struct name *b)
{
	if (name_has_text(a) && name_has_text(b))
		return bytes_equal(a->text, b->text);
	return name_hash(a) == name_hash(b);
}

/* Bytewise; names without text follow all others, by hash. */
int name_compare(const struct name *a, const struct name *b);

/* The same, for qsort: of names, or of structs that start with one. */
static inline int compare_names(const void *left, const void *right)
{
	return name_compare(left, right);
}

/* Is the name's spelling just its text? */
bool name_is_plain(const struct name *name);
void put_name(struct buffer *out, const struct name *name);
/* For a report: a spelling that also escapes the C1 controls, which lines leave as they are. */
void put_shown_name(struct buffer *out, const struct name *name);

/*
 * Read a spelling. The name points into `spelling` or `scratch`. Returns false if a % is not
 * followed by two hex digits; *name then has that % as it stood.
 */
bool parse_name(struct bytes spelling, struct arena *scratch, struct name *name);

/* The spelling, cut to suit a message. */
struct excerpt name_excerpt(const struct name *name);

/*
 * IR-level names of static functions are "file:f" up to LLVM 17 and "file;f" since. These give
 * the position of the separator in each spelling, or text.len if the function is not static.
 */
size_t old_static_separator(struct bytes text);
size_t new_static_separator(struct bytes text);

/* Is it "file:f" even in a profile that need not be old, where a global name may hold a colon? */
bool looks_like_old_static(struct bytes text);

/* -funique-internal-linkage-names appends this and a number to static functions. */
#define UNIQUE_MARK ".__uniq."

/* Without the file of a static function, in either spelling. */
struct bytes without_file(struct bytes text);

/* Without the .llvm.N and .part.N that optimisers append, as compilers look a function up. */
struct bytes without_clone_suffixes(struct bytes text);

/* Up to release 17, heap profiles cut a name at any .llvm. instead. */
struct bytes without_old_clone_suffix(struct bytes text);

/* Put `name` in the other spelling; a changed text is in `scratch`. */
struct name name_in_new_spelling(struct name name, struct arena *scratch);
struct name name_in_old_spelling(struct name name, struct arena *scratch);

#endif
