#ifndef TALLY_H
#define TALLY_H

#include <stdbool.h>

struct tally {
	unsigned long lines, words, bytes;
	bool in_word;
};

void tally_byte(struct tally *tally, int byte);

#endif
