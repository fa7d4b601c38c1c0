/* Keeping text from an input from driving a terminal. Controls are C0, DEL and C1. */
#ifndef BASE_CONTROLS_H
#define BASE_CONTROLS_H

#include "base/buffer.h"

/* The length of the valid multi-byte UTF-8 sequence that starts a non-empty text, or 0. */
size_t utf8_length(struct bytes text);

bool has_controls(struct bytes text);

/* With %XX for each byte of a control. */
void put_shown(struct buffer *out, struct bytes text);
/* The same for what `out` holds from `start` on. */
void escape_controls(struct buffer *out, size_t start);
/* The same as a string of at most `size` bytes with its NUL. Returns the text that did not fit. */
struct bytes format_shown(char *out, size_t size, struct bytes text);

/* With a question mark for each control. */
void put_masked(struct buffer *out, struct bytes text);

#endif
