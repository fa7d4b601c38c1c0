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

static int compare_places(const struct input_pos *a, const struct input_pos *b)
{
	return a->input != b->input ? COMPARE(a->input, b->input) : COMPARE(a->line, b->line);
}

static void note(sighting_list *list, uint32_t flags, version_id source_version,
		 const struct input_pos *place)
{
	for (size_t i = 0; i < list->count; i++) {
		struct sighting *known = &list->items[i];

		if (known->flags == flags && known->source_version == source_version) {
			if (place->input < known->place.input)
				known->place = *place;
			return;
		}
	}
	ARRAY_PUSH(*list, (struct sighting){ flags, source_version, *place });
}

void kinds_note_func(struct kinds *kinds, const struct func_traits *traits,
		     const struct input_pos *place)
{
	note(&kinds->counters, traits->flags & CLASHING_FLAGS, traits->source_version, place);
}

void kinds_note_sample(struct kinds *kinds, const struct sample_traits *traits,
		       const struct input_pos *place)
{
	note(&kinds->samples, traits->flags & (SAMPLE_PROBE | SAMPLE_CS), NO_VERSION, place);
}

static int compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left;
	const struct sighting *b = right;
	int order = compare_places(&a->place, &b->place);

	if (order)
		return order;
	return a->flags != b->flags ? COMPARE(a->flags, b->flags)
				    : COMPARE(a->source_version, b->source_version);
}

struct place_text {
	char text[MESSAGE_SIZE / 2];
};

static struct place_text place_text(const struct sighting *seen)
{
	struct place_text out;

	if (seen->place.line)
		snprintf(out.text, sizeof out.text, "%s:%" PRIu64, seen->place.name,
			 seen->place.line);
	else
		snprintf(out.text, sizeof out.text, "%s", seen->place.name);
	return out;
}

static int refuse(const char *verb, const struct sighting *a, const char *a_has,
		  const struct sighting *b, const char *b_has, struct report *report)
{
	return report_fatal(report, "cannot %s %s, from %s, with %s, from %s", verb, a_has,
			    place_text(a).text, b_has, place_text(b).text);
}

static int check_flags(sighting_list *list, const struct clash *clashes, size_t count,
		       const char *verb, struct report *report)
{
	const struct sighting *first = list->items;

	ARRAY_SORT(*list, compare_sightings);
	for (size_t i = 1; i < list->count; i++) {
		const struct sighting *other = &list->items[i];

		for (const struct clash *clash = clashes; clash < clashes + count; clash++) {
			bool with = first->flags & clash->flag;

			if ((first->flags ^ other->flags) & clash->flag)
				return refuse(verb, with ? first : other, clash->with,
					      with ? other : first, clash->without, report);
		}
	}
	return 0;
}

static const struct sighting *first_of_era(const struct kinds *kinds, unsigned era)
{
	const struct sighting *seen = kinds->counters.items;

	while (version_bitmap_era(seen->source_version) != era)
		seen++;
	return seen;
}

static bool has_older_hashes(const struct sighting *a, const struct sighting *b)
{
	return a->source_version != NO_VERSION && b->source_version != NO_VERSION &&
	       !(a->flags & FLAG_IR) &&
	       hash_scheme(source_versions[a->source_version].highest) <
		       hash_scheme(source_versions[b->source_version].lowest);
}

static void check_hash_schemes(struct kinds *kinds, struct report *report)
{
	const struct sighting *seen = kinds->counters.items;

	for (size_t old = 0; old < kinds->counters.count; old++) {
		for (size_t i = 0; i < kinds->counters.count && !kinds->warned_of_schemes; i++) {
			if (!has_older_hashes(&seen[old], &seen[i]))
				continue;
			kinds->warned_of_schemes = true;
			report_warning(
				report,
				"%s (%s) and %s (%s) hash functions differently: coverage is "
				"right, but clang's optimiser will match only the latest",
				place_text(&seen[old]).text,
				source_versions[seen[old].source_version].word,
				place_text(&seen[i]).text,
				source_versions[seen[i].source_version].word);
		}
	}
}

static int check_clashes(struct kinds *kinds, const char *verb, struct report *report)
{
	if (check_flags(&kinds->counters, func_clashes, COUNT_OF(func_clashes), verb, report) < 0)
		return -1;
	return check_flags(&kinds->samples, sample_clashes, COUNT_OF(sample_clashes), verb, report);
}

int kinds_check(struct kinds *kinds, struct report *report)
{
	if (check_clashes(kinds, "merge", report) < 0)
		return -1;
	if (kinds->bitmap_eras == (BITMAPS_OF_18 | BITMAPS_SINCE_19))
		return refuse("merge", first_of_era(kinds, BITMAPS_OF_18),
			      "MC/DC bitmaps of LLVM 18", first_of_era(kinds, BITMAPS_SINCE_19),
			      "those of later releases", report);
	check_hash_schemes(kinds, report);
	return 0;
}

int kinds_check_pair(const struct kinds *a, const struct kinds *b, struct report *report)
{
	struct kinds both = { 0 };

	for (const struct kinds *side = a; side; side = side == a ? b : NULL) {
		ARRAY_APPEND(both.counters, side->counters.items, side->counters.count);
		ARRAY_APPEND(both.samples, side->samples.items, side->samples.count);
	}
	int status = check_clashes(&both, "compare", report);

	kinds_free(&both);
	return status;
}

void kinds_free(struct kinds *kinds)
{
	free(kinds->counters.items);
	free(kinds->samples.items);
}
