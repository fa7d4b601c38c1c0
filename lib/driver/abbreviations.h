/* An abbreviation that named one long option of a release goes on naming it, whatever is added. */
#ifndef DRIVER_ABBREVIATIONS_H
#define DRIVER_ABBREVIATIONS_H

#include <getopt.h>

#include "base/buffer.h"

typedef ARRAY(struct option) option_words;

/*
 * Append to the long options of `tool` each such abbreviation that a later option would make
 * ambiguous, as a word of its own. Their names are never freed.
 */
void keep_abbreviations(option_words *words, const char *tool);

#endif
