/* Reading a compressed input through the system's own program. */
#ifndef BASE_DECOMPRESS_H
#define BASE_DECOMPRESS_H

#include "base/input.h"

/*
 * Replace an input that compressor_of recognises, and of which nothing is consumed, by its content.
 * That is then all in the buffer, and the program has vouched for it and ended. Only if
 * `is_unwanted` says so of the first kilobytes does it stop there. A program that cannot be run is
 * fatal; one that fails, or too much growth, is damage.
 */
int decompress_input(struct input *in, bool (*is_unwanted)(struct bytes start));

#endif
