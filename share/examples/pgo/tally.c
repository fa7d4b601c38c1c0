#include "tally.h"

#include <ctype.h>

void tally_byte(struct tally *tally, int byte)
{
	tally->bytes++;
	if (byte == '\n')
		tally->lines++;
	if (isspace(byte)) {
		tally->in_word = false;
	} else if (!tally->in_word) {
		tally->in_word = true;
		tally->words++;
	}
}
