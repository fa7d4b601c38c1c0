/* What can be told of a C++ or Rust symbol without demangling it. */
#ifndef OPS_MANGLED_H
#define OPS_MANGLED_H

#include "base/buffer.h"

/*
 * Find the next identifier, with the digits of its length, and move *at past it. *at starts at 0.
 * A name that is not mangled has none.
 */
bool next_identifier(struct bytes name, size_t *at, struct bytes *identifier);

/* Is it an instance of a template, or a member of one? Types of parameters do not count. */
bool is_template_instance(struct bytes name);

/* The function's own identifier, without scope, length or parameters; all of a plain name. */
struct bytes unqualified_name(struct bytes name);

/* The codes after that identifier, which give the parameters; empty for a plain name. */
struct bytes signature_of(struct bytes name);

/* Append the name without the hashes by which two builds of one Rust program differ. */
void put_without_rust_hashes(struct buffer *out, struct bytes name);

#endif
