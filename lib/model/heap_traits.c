#include "model/heap_traits.h"

#include "model/release.h"
#include "model/trait.h"

#define HISTOGRAM_KEY "AccessHistogramValues"

static void put_mib_traits(struct buffer *out, const struct mib *mib)
{
	EACH_MIB_FIELD (field, mib->fields & ~MIB_MAIN_FIELDS)
		put_number_trait(out, mib_fields[field].name, mib->values[field]);
	for (size_t i = 0; i < mib->histogram_len; i++) {
		put_string(out, i ? "/" : "," HISTOGRAM_KEY "=");
		put_decimal(out, mib->histogram[i]);
	}
}

void put_heap_traits(struct buffer *out, const struct heap_traits *traits, const struct mib *mib)
{
	size_t start = out->len;

	if (traits->version != NO_MEMPROF)
		put_number_trait(out, "memprof", (uint64_t)traits->version);
	if (traits->container) {
		put_trait(out, "v");
		put_decimal(out, traits->container);
	}
	if (traits->only)
		put_trait(out, "only");
	if (mib)
		put_mib_traits(out, mib);
	if (out->len == start)
		put_byte(out, '-');
	else /* the first comma */
		memmove(out->data + start, out->data + start + 1, --out->len - start);
}

static const char *parse_histogram(struct bytes text, struct mib *mib, struct arena *scratch)
{
	uint64_t *counts = arena_allocate(scratch, (text.len / 2 + 1) * sizeof *counts);

	mib->histogram = counts;
	mib->histogram_len = 0;
	for (struct bytes count; bytes_split(&text, '/', &count);)
		if (!parse_decimal(count, &counts[mib->histogram_len++]))
			return "expected counts joined by / in trait";
	return NULL;
}

static const char *parse_pair(struct trait trait, struct heap_traits *traits, struct mib *mib,
			      struct arena *scratch)
{
	uint64_t number;

	if (bytes_are(trait.key, "memprof")) {
		if (!parse_decimal(trait.value, &number) || number > NEWEST_MEMPROF)
			return "expected a version from 0 to 4 in trait";
		traits->version = (int8_t)number;
		return NULL;
	}
	if (mib && bytes_are(trait.key, HISTOGRAM_KEY))
		return parse_histogram(trait.value, mib, scratch);
	unsigned field = mib ? mib_field_named(trait.key) : 0;

	if (!field)
		return "unknown trait";
	if (MIB_BIT(field) & MIB_MAIN_FIELDS)
		return "this field has a column of its own, and cannot be trait";
	if (!parse_decimal(trait.value, &number))
		return "expected a whole number in trait";
	mib_set(mib, field, number);
	return NULL;
}

static const char *parse_word(struct bytes word, struct heap_traits *traits)
{
	uint64_t version;

	if (bytes_are(word, "only"))
		traits->only = true;
	else if (bytes_start_with(word, "v") && parse_decimal(bytes_after(word, 1), &version) &&
		 version >= V_HEAP && version <= NEWEST_INDEXED)
		traits->container = (uint8_t)version;
	else
		return "unknown trait";
	return NULL;
}

const char *parse_heap_traits(struct bytes text, struct heap_traits *traits, struct mib *mib,
			      struct arena *scratch, struct bytes *culprit)
{
	const char *fault = NULL;

	*traits = (struct heap_traits){ .version = NO_MEMPROF };
	if (text.len == 0 || bytes_are(text, "-"))
		return NULL;
	for (struct trait trait; !fault && next_trait(&text, &trait);) {
		*culprit = trait.whole;
		fault = trait.value.data ? parse_pair(trait, traits, mib, scratch)
					 : parse_word(trait.whole, traits);
	}
	return fault;
}
