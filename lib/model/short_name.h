/* A demangled name without its parameters, return type, template arguments, tags and hashes. */
#ifndef MODEL_SHORT_NAME_H
#define MODEL_SHORT_NAME_H

#include "base/buffer.h"

/* These append it. A name whose brackets do not match is appended whole. */
void put_short_cxx_name(struct buffer *out, struct bytes name);
void put_short_rust_name(struct buffer *out, struct bytes name);

#endif
