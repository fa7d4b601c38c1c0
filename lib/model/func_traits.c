#include "model/func_traits.h"

#include <inttypes.h>

#include "model/trait.h"

const char *const value_kind_words[VALUE_KINDS] = { "icall", "memop", "vtable" };

static const struct flag_word flag_words[] = {
	{ "cs", FLAG_CS },     { "entry", FLAG_ENTRY },          { "loop", FLAG_LOOP },
	{ "byte", FLAG_BYTE }, { "entryonly", FLAG_ENTRY_ONLY }, { "temporal", FLAG_TEMPORAL },
	{ NULL, 0 },
};

enum pseudo_count take_pseudo_count(uint64_t *counters, size_t count)
{
	enum pseudo_count pseudo_count = NOT_PSEUDO;

	if (counters[0] > COUNTER_MAX)
		pseudo_count =
			counters[0] == pseudo_count_value(PSEUDO_HOT) ? PSEUDO_HOT : PSEUDO_WARM;
	/* LLVM 12 to 15 put the mark in every counter. */
	for (size_t i = 0; i < count; i++)
		if (counters[i] > COUNTER_MAX)
			counters[i] = pseudo_count == NOT_PSEUDO ? COUNTER_MAX : 0;
	return pseudo_count;
}

void put_func_traits_but_sites(struct buffer *out, const struct func_traits *traits)
{
	put_string(out, traits->flags & FLAG_IR ? "ir" : "fe");
	if (traits->source_version != NO_VERSION)
		put_trait(out, source_versions[traits->source_version].word);
	if (traits->flags & ~FLAG_IR)
		put_flag_traits(out, flag_words, traits->flags);
	if (traits->flags & FLAGS_UNKNOWN)
		put_format(out, ",flags=0x%" PRIx32, traits->flags & FLAGS_UNKNOWN);
	if (traits->pseudo_count != NOT_PSEUDO)
		put_trait(out, traits->pseudo_count == PSEUDO_HOT ? "hot" : "warm");
}

void put_site_traits(struct buffer *out, const struct func_traits *traits)
{
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (traits->sites[kind])
			put_number_trait(out, value_kind_words[kind], traits->sites[kind]);
}

static const char *parse_pair(struct trait trait, struct func_traits *traits)
{
	uint64_t number;

	for (int kind = 0; kind < VALUE_KINDS; kind++) {
		if (!bytes_are(trait.key, value_kind_words[kind]))
			continue;
		if (!parse_decimal(trait.value, &number) || number > MOST_SITES)
			return "expected up to 65535 sites in trait";
		traits->sites[kind] = (uint16_t)number;
		return NULL;
	}
	if (!bytes_are(trait.key, "flags"))
		return "unknown trait";
	if (!parse_hash(trait.value, &number) || number & ~(uint64_t)FLAGS_UNKNOWN)
		return "expected flags that have no word, below 0x800000, in trait";
	traits->flags |= (uint32_t)number;
	return NULL;
}

static const char *parse_word(struct bytes word, struct func_traits *traits)
{
	if (parse_flag_trait(word, flag_words, &traits->flags))
		return NULL;
	if (bytes_are(word, "hot") || bytes_are(word, "warm")) {
		traits->pseudo_count = bytes_are(word, "hot") ? PSEUDO_HOT : PSEUDO_WARM;
		return NULL;
	}
	version_id source_version = version_of_word(word);

	if (source_version == NO_VERSION)
		return "unknown trait";
	if (traits->source_version != NO_VERSION && traits->source_version != source_version)
		return "a second version in trait";
	traits->source_version = source_version;
	return NULL;
}

const char *parse_func_traits(struct bytes text, struct func_traits *traits, struct bytes *culprit)
{
	bool front_end = false;
	struct trait trait;

	*traits = (struct func_traits){ 0 };
	for (struct bytes rest = text; next_trait(&rest, &trait);) {
		const char *fault = NULL;

		*culprit = trait.whole;
		if (bytes_are(trait.whole, "fe"))
			front_end = true;
		else if (bytes_are(trait.whole, "ir"))
			traits->flags |= FLAG_IR;
		else
			fault = trait.value.data ? parse_pair(trait, traits)
						 : parse_word(trait.whole, traits);
		if (fault)
			return fault;
	}
	*culprit = text;
	return front_end == !(traits->flags & FLAG_IR) ? NULL : "expected either fe or ir in";
}
