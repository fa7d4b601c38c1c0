/* The pieces that raw and indexed files share: names, value profiles and binary ids. */
#ifndef FORMAT_INSTR_BLOCKS_H
#define FORMAT_INSTR_BLOCKS_H

#include "base/cursor.h"
#include "format/ondisk/name_chunks.h"
#include "model/name_table.h"
#include "model/value.h"

/* Add all the names of a section to a table. */
int read_name_chunks(struct cursor section, const struct input *in, struct name_table *names);

/* Gives the block's numbers of sites, and appends its values unless `values` is null. */
int read_value_block(struct cursor *c, const struct input *in, uint16_t sites[VALUE_KINDS],
		     value_list *values);

/* A site holds no more values; the rest of a longer one is left out. */
enum { MOST_VALUES = 255 };

/* The values of one function, in the order of sort_values, and all within `sites`. */
struct site_values {
	uint16_t sites[VALUE_KINDS];
	const struct value *values;
	size_t count;
};

/* Take the values of `site` off the front of *rest. Returns how many of them a file can hold. */
size_t take_site(struct site_values *rest, int kind, unsigned site, const struct value **values);

size_t value_block_size(struct site_values block);
void put_value_block(struct buffer *out, struct site_values block);

/* Give each id of the section to `sink`; with a null sink, only check them. */
int read_build_ids(struct cursor section, const struct input *in, struct sink *sink);

#endif
