/* What a terminal can show, and bars for it. */
#ifndef DRIVER_TERMINAL_H
#define DRIVER_TERMINAL_H

#include "base/buffer.h"

enum { BAR_WIDTH = 10 };

struct terminal {
	size_t width;
	bool colour, unicode;
};

struct terminal terminal_of(int fd);

/* A bar of `length`, from 0 to 1, in BAR_WIDTH columns, and a blank. */
void put_bar(struct buffer *out, const struct terminal *terminal, double length);

#endif
