#include "model/sample_traits.h"

#include "base/number.h"
#include "model/trait.h"

static const struct flag_word flag_words[] = {
	{ "cs", SAMPLE_CS },           { "probe", SAMPLE_PROBE },
	{ "fs", SAMPLE_FS },           { "preinlined", SAMPLE_PREINLINED },
	{ "partial", SAMPLE_PARTIAL }, { "md5", SAMPLE_MD5 },
	{ "uniq", SAMPLE_UNIQ },       { "vtable", SAMPLE_VTABLE },
	{ "split", SAMPLE_SPLIT },     { NULL, 0 },
};

void put_sample_traits(struct buffer *out, const struct sample_traits *traits)
{
	put_string(out, "afdo");
	put_flag_traits(out, flag_words, traits->flags);
	if (traits->layout != LAYOUT_CURRENT)
		put_number_trait(out, "layout", traits->layout);
	if (traits->attributes)
		put_number_trait(out, "attr", traits->attributes);
}

static const char *parse_pair(struct trait trait, struct sample_traits *traits)
{
	uint64_t number;

	if (bytes_are(trait.key, "attr")) {
		if (!parse_decimal(trait.value, &number) || number > UINT32_MAX)
			return "expected a number of 32 bits in trait";
		traits->attributes |= (uint32_t)number;
		return NULL;
	}
	if (!bytes_are(trait.key, "layout"))
		return "unknown trait";
	if (!parse_decimal(trait.value, &number) ||
	    (number != LAYOUT_10 && number != LAYOUT_12 && number != LAYOUT_13))
		return "expected 10, 12 or 13 in trait";
	traits->layout = (uint8_t)number;
	return NULL;
}

const char *parse_sample_traits(struct bytes text, struct sample_traits *traits,
				struct bytes *culprit)
{
	const char *fault = NULL;
	uint32_t flags = 0;

	*traits = (struct sample_traits){ .layout = LAYOUT_CURRENT };
	if (bytes_are(text, "-"))
		return NULL;
	for (struct trait trait; !fault && next_trait(&text, &trait);) {
		*culprit = trait.whole;
		if (trait.value.data)
			fault = parse_pair(trait, traits);
		else if (!bytes_are(trait.whole, "afdo") &&
			 !parse_flag_trait(trait.whole, flag_words, &flags))
			fault = "unknown trait";
	}
	traits->flags = (uint16_t)flags;
	return fault;
}
