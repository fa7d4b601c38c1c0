/* What a func line says besides its counters: its file's header, and its value sites. */
#ifndef MODEL_FUNC_TRAITS_H
#define MODEL_FUNC_TRAITS_H

#include "base/buffer.h"
#include "model/release.h"

/* The upper half of a raw or indexed file's version word. */
#define FLAG_LOOP (1U << 23)
#define FLAG_IR (1U << 24)
#define FLAG_CS (1U << 25)
#define FLAG_ENTRY (1U << 26)
#define FLAG_CORRELATE (1U << 27)
#define FLAG_BYTE (1U << 28)
#define FLAG_ENTRY_ONLY (1U << 29)
#define FLAG_HEAP (1U << 30)
#define FLAG_TEMPORAL (1U << 31)

#define FLAGS_UNKNOWN (FLAG_LOOP - 1)
/* These describe a file, not its functions. */
#define FLAGS_OF_FILE (FLAG_CORRELATE | FLAG_HEAP)

/* The two values above this are LLVM's marks for warm and hot. */
#define COUNTER_MAX (UINT64_MAX - 2)

/* Numbered as in LLVM's files. */
enum value_kind { VALUE_ICALL, VALUE_MEMOP, VALUE_VTABLE, VALUE_KINDS };

/* A raw file can announce no more sites of a kind in one function. */
enum { MOST_SITES = UINT16_MAX };

/* LLVM's mark for a hot or warm function whose counts are not known. */
enum pseudo_count { NOT_PSEUDO, PSEUDO_HOT, PSEUDO_WARM };

struct func_traits {
	uint32_t flags;
	uint16_t sites[VALUE_KINDS];
	version_id source_version;
	uint8_t pseudo_count;
};

extern const char *const value_kind_words[VALUE_KINDS];

/* Take a pseudo count out of the first of `count` counters, and bring all into range. */
enum pseudo_count take_pseudo_count(uint64_t *counters, size_t count);

static inline uint64_t pseudo_count_value(enum pseudo_count pseudo_count)
{
	return pseudo_count == PSEUDO_HOT ? UINT64_MAX : UINT64_MAX - 1;
}

/* In an IR-level profile, this marks the second, context-sensitive record of a function. */
static inline bool hash_is_cs(uint64_t hash)
{
	return hash >> 60 & 1;
}

/* Old hashes may have that bit by chance, so this also asks the file. */
static inline bool func_is_cs(const struct func_traits *traits, uint64_t hash)
{
	return traits->flags & FLAG_CS && hash_is_cs(hash);
}

/* What a colon in a name means, in a file with these traits. */
enum spelling {
	SPELLING_FRONT_END, /* "file:f" in every release */
	SPELLING_OLD,       /* the separator of a static function */
	SPELLING_MIXED, /* that only after a file: llvm-profdata raises versions, and keeps names */
};

static inline enum spelling spelling_of(const struct func_traits *traits)
{
	if (!(traits->flags & FLAG_IR))
		return SPELLING_FRONT_END;
	return version_has_old_spelling(traits->source_version) ? SPELLING_OLD : SPELLING_MIXED;
}

/* The two parts of the traits' text, in their order. */
void put_func_traits_but_sites(struct buffer *out, const struct func_traits *traits);
void put_site_traits(struct buffer *out, const struct func_traits *traits);

/* Returns null, or what is wrong with the trait that it leaves in *culprit. */
const char *parse_func_traits(struct bytes text, struct func_traits *traits, struct bytes *culprit);

#endif
