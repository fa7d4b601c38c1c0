/* The syntax that all traits share: words and key=value pairs, joined by commas. */
#ifndef MODEL_TRAIT_H
#define MODEL_TRAIT_H

#include "base/buffer.h"
#include "base/number.h"

struct trait {
	struct bytes whole, key;
	struct bytes value; /* value.data is null for a word */
};

static inline bool next_trait(struct bytes *rest, struct trait *trait)
{
	if (!bytes_split(rest, ',', &trait->whole))
		return false;
	trait->value = trait->whole;
	return bytes_split(&trait->value, '=', &trait->key);
}

/* These write a trait that is not the first. */
static inline void put_trait(struct buffer *out, const char *word)
{
	put_byte(out, ',');
	put_string(out, word);
}

static inline void put_number_trait(struct buffer *out, const char *key, uint64_t value)
{
	put_trait(out, key);
	put_byte(out, '=');
	put_decimal(out, value);
}

/* Tables of these end with a null word. */
struct flag_word {
	const char *word;
	uint32_t flag;
};

static inline void put_flag_traits(struct buffer *out, const struct flag_word *words,
				   uint32_t flags)
{
	for (; words->word; words++)
		if (flags & words->flag)
			put_trait(out, words->word);
}

static inline bool parse_flag_trait(struct bytes word, const struct flag_word *words,
				    uint32_t *flags)
{
	while (words->word && !bytes_are(word, words->word))
		words++;
	*flags |= words->flag;
	return words->word != NULL;
}

#endif
