/* Cutting an input into blocks of whole lines, which can be parsed at the same time. */
#ifndef LINES_BLOCKS_H
#define LINES_BLOCKS_H

#include "base/input.h"

/*
 * Make `block` an input of the next lines of `in`, under the same name and numbers, but without a
 * report. They last until `store` is used again. Unless it `waits` for a full block, one line will
 * do. Returns false if none comes in many megabytes: what is left is for input_line to judge.
 */
bool take_line_block(struct input *in, bool waits, struct buffer *store, struct input *block);

#endif
