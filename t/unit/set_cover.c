/* Random sets: the cover is whole, has nothing to spare, and lies within the plain greedy one. */
#include <stdio.h>

#include "coverage/set_cover.h"
#include "random.h"

enum { SETS = 30, NUMBERS = 200, ROUNDS = 200 };

static bool has[SETS][NUMBERS], is_wanted[NUMBERS];

/* How many wanted numbers `set` has that no other of `among` has. */
static int only_in(size_t set, const bool *among)
{
	int count = 0;

	for (size_t n = 0; n < NUMBERS; n++) {
		bool is_alone = is_wanted[n] && has[set][n];

		for (size_t other = 0; is_alone && other < SETS; other++)
			is_alone = other == set || !among[other] || !has[other][n];
		count += is_alone;
	}
	return count;
}

static bool take_best(bool *taken)
{
	size_t best = 0;
	int most = 0;

	for (size_t set = 0; set < SETS; set++) {
		int gain = taken[set] ? 0 : only_in(set, taken);

		if (gain > most) {
			most = gain;
			best = set;
		}
	}
	taken[best] |= most > 0;
	return most > 0;
}

static bitset random_set(bool *members, uint32_t percent)
{
	bitset set = { 0 };

	for (size_t n = 0; n < NUMBERS; n++)
		if ((members[n] = next_random() % 100 < percent))
			bitset_add(&set, n);
	return set;
}

static bool passes_a_round(void)
{
	bitset wanted = random_set(is_wanted, next_random() % 101);
	struct sparse_set sets[SETS];
	bool chosen[SETS] = { 0 };
	bool greedy[SETS] = { 0 };
	bool is_right = true;

	for (size_t i = 0; i < SETS; i++) {
		bitset set = random_set(has[i], next_random() % 30);

		sets[i] = sparse_set_of(&set);
		free(set.items);
	}
	choose_cover(sets, SETS, &wanted, chosen);
	while (take_best(greedy))
		continue;
	for (size_t i = 0; i < SETS; i++) {
		is_right &= chosen[i] == (only_in(i, chosen) > 0) && (greedy[i] || !chosen[i]);
		sparse_set_free(&sets[i]);
	}
	free(wanted.items);
	return is_right;
}

int main(void)
{
	for (int round = 0; round < ROUNDS; round++)
		if (!passes_a_round())
			return printf("round %d failed\n", round) > 0;
	return 0;
}
