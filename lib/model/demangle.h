/*
 * Names as their source spells them, from one run of a demangler. Ask for all names, run it, and
 * then look them up. A zeroed demangler shows names as they are, and starts nothing.
 */
#ifndef MODEL_DEMANGLE_H
#define MODEL_DEMANGLE_H

#include "model/name_table.h"

enum name_style { NAMES_MANGLED, NAMES_DEMANGLED, NAMES_SHORT };

struct demangler {
	enum name_style style;
	struct name_table symbols;   /* the questions: names without their files and suffixes */
	ARRAY(struct bytes) answers; /* by id in `symbols`, in the style */
	struct name_table names;
	ARRAY(struct name) shown; /* by id in `names` */
	struct arena texts;
};

/* Where a symbol of rustc's legacy scheme ends, which is in "17h", 16 digits and "E"; or 0. */
size_t legacy_rust_end(struct bytes text);

void demangler_ask(struct demangler *demangler, const struct name *name);
void demangler_ask_all(struct demangler *demangler, const struct name_table *names);

/*
 * Give the symbols that are new, if any, to $PROF_DEMANGLER, llvm-cxxfilt or c++filt. Fails unless
 * that succeeds and prints a line for each.
 */
int demangler_run(struct demangler *demangler, struct report *report);

/* Ask for all of `names`, and run. */
int demangle_all(struct demangler *demangler, const struct name_table *names,
		 struct report *report);

/*
 * The name in the demangler's style, which lasts as long as the demangler; or the name itself if
 * it has no text or was not asked for before the latest run.
 */
struct name demangled(const struct demangler *demangler, const struct name *name);

/*
 * Add to `found` the names that are shown as `wanted` or, if there are none, those whose short
 * names it is: all overloads.
 */
void demangler_find(const struct demangler *demangler, const struct name *wanted,
		    struct name_table *found);

/* Print what `demangled` gave: as put_shown_name if mangled, or else escaping only controls. */
void put_styled_name(struct buffer *out, enum name_style style, const struct name *shown);

/* The same, cut to suit a message. */
struct excerpt styled_excerpt(enum name_style style, const struct name *shown);

/* Look a name up and print it. */
void put_demangled(struct buffer *out, const struct demangler *demangler, const struct name *name);

void demangler_free(struct demangler *demangler);

#endif
