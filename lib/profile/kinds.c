#include "profile/kinds.h"

#include <inttypes.h>
#include <stdio.h>

struct clash {
	uint32_t flag;
	const char *with, *without;
};

/* Equal hashes hide these differences, so a compiler would accept the sum. */
static const struct clash func_clashes[] = {
	{ FLAG_IR, "an IR-level profile (ir)", "a front-end profile (fe)" },
	{ FLAG_BYTE, "single-byte coverage (byte)", "counts" },
	{ FLAG_ENTRY_ONLY, "coverage of function entries (entryonly)", "coverage of blocks" },
	{ FLAG_ENTRY, "counters that start with the entry block (entry)", "the plain order" },
	{ FLAG_LOOP, "counters on loop entries (loop)", "the plain ones" },
};

static const struct clash sample_clashes[] = {
	{ SAMPLE_PROBE, "samples of probes (probe)", "samples of lines" },
	{ SAMPLE_CS, "samples in calling contexts (cs)", "plain ones" },
};

enum { CLASHING_FLAGS = FLAG_IR | FLAG_BYTE | FLAG_ENTRY_ONLY | FLAG_ENTRY | FLAG_LOOP };

static int compare_positions(const struct input_pos *a, const struct input_pos *b)
{
	return a->input != b->input ? COMPARE(a->input, b->input) : COMPARE(a->line, b->line);
}

static void note(kind_list *list, uint32_t flags, version_id source_version,
		 const struct input_pos *pos)
{
	for (size_t i = 0; i < list->count; i++) {
		struct kind *known = &list->items[i];

		if (known->flags == flags && known->source_version == source_version) {
			if (compare_positions(pos, &known->pos) < 0)
				known->pos = *pos;
			return;
		}
	}
	ARRAY_PUSH(*list, (struct kind){ flags, source_version, *pos });
}

void kinds_note_func(struct kinds *kinds, const struct func_traits *traits,
		     const struct input_pos *pos)
{
	note(&kinds->counters, traits->flags & CLASHING_FLAGS, traits->source_version, pos);
}

void kinds_note_sample(struct kinds *kinds, unsigned flags, const struct input_pos *pos)
{
	note(&kinds->samples, flags & (SAMPLE_PROBE | SAMPLE_CS), NO_VERSION, pos);
}

void kinds_add(struct kinds *kinds, const struct kinds *more)
{
	for (size_t i = 0; i < more->counters.count; i++) {
		const struct kind *kind = &more->counters.items[i];

		note(&kinds->counters, kind->flags, kind->source_version, &kind->pos);
	}
	for (size_t i = 0; i < more->samples.count; i++)
		kinds_note_sample(kinds, more->samples.items[i].flags, &more->samples.items[i].pos);
	kinds->bitmap_eras |= more->bitmap_eras;
}

static int compare_kinds(const void *left, const void *right)
{
	const struct kind *a = left;
	const struct kind *b = right;
	int order = compare_positions(&a->pos, &b->pos);

	if (order)
		return order;
	return a->flags != b->flags ? COMPARE(a->flags, b->flags)
				    : COMPARE(a->source_version, b->source_version);
}

struct pos_text {
	char text[MESSAGE_SIZE / 2];
};

static struct pos_text pos_text(const struct kind *seen)
{
	struct pos_text out;

	if (seen->pos.line)
		snprintf(out.text, sizeof out.text, "%s:%" PRIu64, seen->pos.name, seen->pos.line);
	else
		snprintf(out.text, sizeof out.text, "%s", seen->pos.name);
	return out;
}

static int refuse(const char *verb, const struct kind *a, const char *a_has, const struct kind *b,
		  const char *b_has, struct report *report)
{
	return report_fatal(report, "cannot %s %s, from %s, with %s, from %s", verb, a_has,
			    pos_text(a).text, b_has, pos_text(b).text);
}

static int check_flags(const kind_list *list, const struct clash *clashes, size_t count,
		       uint32_t allowed, const char *verb, struct report *report)
{
	const struct kind *first = list->items;

	for (size_t i = 1; i < list->count; i++) {
		const struct kind *other = &list->items[i];

		for (const struct clash *clash = clashes; clash < clashes + count; clash++) {
			bool with = first->flags & clash->flag;

			if ((first->flags ^ other->flags) & clash->flag & ~allowed)
				return refuse(verb, with ? first : other, clash->with,
					      with ? other : first, clash->without, report);
		}
	}
	return 0;
}

static const struct kind *first_of_era(const struct kinds *kinds, unsigned era)
{
	const struct kind *seen = kinds->counters.items;

	while (version_bitmap_era(seen->source_version) != era)
		seen++;
	return seen;
}

static bool has_older_hashes(const struct kind *a, const struct kind *b)
{
	return a->source_version != NO_VERSION && b->source_version != NO_VERSION &&
	       !(a->flags & FLAG_IR) &&
	       hash_scheme(source_versions[a->source_version].highest) <
		       hash_scheme(source_versions[b->source_version].lowest);
}

void kinds_warn_of_schemes(struct kinds *kinds, struct report *report)
{
	const struct kind *seen = kinds->counters.items;

	for (size_t old = 0; old < kinds->counters.count; old++) {
		for (size_t i = 0; i < kinds->counters.count && !kinds->warned_of_schemes; i++) {
			if (!has_older_hashes(&seen[old], &seen[i]))
				continue;
			kinds->warned_of_schemes = true;
			report_warning(
				report,
				"%s (%s) and %s (%s) hash functions differently: coverage is "
				"right, but clang's optimiser will match only the latest",
				pos_text(&seen[old]).text,
				source_versions[seen[old].source_version].word,
				pos_text(&seen[i]).text,
				source_versions[seen[i].source_version].word);
		}
	}
}

void kinds_warn_of_bytes(const struct kinds *kinds, struct report *report)
{
	const struct kind *first = kinds->counters.items;

	for (size_t i = 1; i < kinds->counters.count; i++) {
		const struct kind *other = &first[i];
		bool first_has_bytes = first->flags & FLAG_BYTE;

		if (!((first->flags ^ other->flags) & FLAG_BYTE))
			continue;
		report_warning(report,
			       "single-byte coverage, from %s, is mixed with counts, from %s: "
			       "the sum tells what ran, but not how often",
			       pos_text(first_has_bytes ? first : other).text,
			       pos_text(first_has_bytes ? other : first).text);
		return;
	}
}

static int check_clashes(struct kinds *kinds, const char *verb, struct report *report)
{
	/* Threads note kinds in any order. */
	ARRAY_SORT(kinds->counters, compare_kinds);
	ARRAY_SORT(kinds->samples, compare_kinds);
	bool is_front_end = kinds->counters.count && !(kinds->counters.items[0].flags & FLAG_IR);
	uint32_t allowed = kinds->mixes_bytes && is_front_end ? FLAG_BYTE : 0;

	if (check_flags(&kinds->counters, func_clashes, COUNT_OF(func_clashes), allowed, verb,
			report) < 0)
		return -1;
	return check_flags(&kinds->samples, sample_clashes, COUNT_OF(sample_clashes), 0, verb,
			   report);
}

int kinds_check(struct kinds *kinds, struct report *report)
{
	if (check_clashes(kinds, "merge", report) < 0)
		return -1;
	if (kinds->bitmap_eras == (BITMAPS_OF_18 | BITMAPS_SINCE_19))
		return refuse("merge", first_of_era(kinds, BITMAPS_OF_18),
			      "MC/DC bitmaps of LLVM 18", first_of_era(kinds, BITMAPS_SINCE_19),
			      "those of later releases", report);

	return 0;
}

int kinds_check_pair(const struct kinds *a, const struct kinds *b, struct report *report)
{
	struct kinds both = { 0 };

	kinds_add(&both, a);
	kinds_add(&both, b);
	int status = check_clashes(&both, "compare", report);

	kinds_free(&both);
	return status;
}

bool kinds_have_level(const struct kinds *kinds, uint32_t level)
{
	for (size_t i = 0; i < kinds->counters.count; i++)
		if ((kinds->counters.items[i].flags & FLAG_IR) != level)
			return false;
	return kinds->counters.count > 0;
}

void kinds_free(struct kinds *kinds)
{
	free(kinds->counters.items);
	free(kinds->samples.items);
}
