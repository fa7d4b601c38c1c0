/* What a sample line says besides its counts: its file's flags, and its own attributes. */
#ifndef MODEL_SAMPLE_TRAITS_H
#define MODEL_SAMPLE_TRAITS_H

#include "base/buffer.h"

enum {
	SAMPLE_CS = 1,
	SAMPLE_PROBE = 2,
	SAMPLE_FS = 4,
	SAMPLE_PREINLINED = 8,
	SAMPLE_PARTIAL = 16,
	SAMPLE_MD5 = 32,
	SAMPLE_UNIQ = 64, /* some name has .__uniq.; only said where the names are hashed */
	SAMPLE_VTABLE = 128,
	SAMPLE_SPLIT = 256,
};

enum { ATTRIBUTE_SHOULD_INLINE = 2, ATTRIBUTE_COPY = 4 };

/* The sections of an extensible file, named for the first release that wrote them. */
enum { LAYOUT_10 = 10, LAYOUT_12 = 12, LAYOUT_13 = 13, LAYOUT_CURRENT = 14 };

struct sample_traits {
	uint32_t attributes;
	uint16_t flags;
	uint8_t layout; /* 0 for a node that is only implied by those below it */
};

static inline void merge_sample_traits(struct sample_traits *sum, const struct sample_traits *other)
{
	sum->attributes |= other->attributes;
	sum->flags |= other->flags;
	if (sum->layout < other->layout)
		sum->layout = other->layout;
}

void put_sample_traits(struct buffer *out, const struct sample_traits *traits);

/* Returns null, or what is wrong with the trait that it leaves in *culprit. */
const char *parse_sample_traits(struct bytes text, struct sample_traits *traits,
				struct bytes *culprit);

#endif
