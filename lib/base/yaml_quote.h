/* Writing any text as a YAML string. */
#ifndef BASE_YAML_QUOTE_H
#define BASE_YAML_QUOTE_H

#include "base/buffer.h"

enum yaml_style {
	YAML_CAUTIOUS, /* double quotes and hex escapes, for all but identifiers and paths */
	YAML_AS_LLVM,  /* LLVM's choice of no, single or double quotes, and its escapes */
};

/* Does YAML_CAUTIOUS leave it without quotes? */
bool yaml_is_plain(struct bytes text);

void put_yaml_string(struct buffer *out, struct bytes text, enum yaml_style style);

#endif
