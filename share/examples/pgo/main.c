/* Counts the lines, words and bytes of standard input. */
#include <stdio.h>

#include "tally.h"

int main(void)
{
	struct tally tally = { 0 };

	for (int byte; (byte = getchar()) != EOF;)
		tally_byte(&tally, byte);
	if (ferror(stdin)) {
		perror("tally");
		return 1;
	}
	printf("%lu %lu %lu\n", tally.lines, tally.words, tally.bytes);
	return 0;
}
