#include "cover/minimize.h"

#include "cover/reached.h"

struct minimizer {
	struct inputs inputs;
	struct coverage *coverage;
	struct goals goals;
	bitset whole;   /* what the sum of all inputs reaches */
	bitset singly;  /* what one input or another does alone */
	bitset reached; /* what the latest profile does */
	bitset wanted;
	/* By input. */
	struct sparse_set *sets;
	bool *is_used, *is_chosen;
};

int check_rereadable(const struct sources *sources, struct report *report)
{
	for (size_t i = 0; i < sources->list.count; i++) {
		const char *path = sources->list.items[i].path;
		bool is_stdin = is_standard_input(path);
		struct stat status;

		if (is_stdin || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)))
			return report_fatal(report,
					    "%s: --minimize chooses among files, not streams",
					    input_name(path));
	}
	return 0;
}

static int reach(struct minimizer *m, const struct profile *profile, struct report *report)
{
	struct coverage_match match;

	if (coverage_count(m->coverage, profile, &match, report) < 0)
		return -1;
	find_reached(&m->goals, m->coverage, &m->reached);
	return 0;
}

static int note_input(const struct profile *profile, size_t position, void *context,
		      struct report *report)
{
	struct minimizer *m = context;

	if (reach(m, profile, report) < 0)
		return -1;
	m->sets[position] = sparse_set_of(&m->reached);
	m->is_used[position] = true;
	ARRAY_EXTEND(m->singly, m->reached.count);
	for (size_t i = 0; i < m->reached.count; i++)
		m->singly.items[i] |= m->reached.items[i];
	return 0;
}

/* Want what either the whole or the sum of the chosen inputs reaches, not both. */
static int find_difference(struct minimizer *m, struct report *report)
{
	struct inputs subset = m->inputs;

	subset.sources = (struct sources){ 0 };
	for (size_t i = 0; i < m->inputs.sources.list.count; i++)
		if (m->is_chosen[i])
			ARRAY_PUSH(subset.sources.list, m->inputs.sources.list.items[i]);
	struct profile *sum = merge_inputs(&subset, report);
	int status = sum ? reach(m, sum, report) : -1;

	profile_free(sum);
	sources_free(&subset.sources);
	ARRAY_EXTEND(m->wanted, m->reached.count);
	for (size_t i = 0; i < m->wanted.count; i++)
		m->wanted.items[i] = bitset_word(&m->whole, i) ^ bitset_word(&m->reached, i);
	drop_needless_steps(&m->goals, &m->reached, &m->wanted);
	return status;
}

/* Choose further inputs that reach what is wanted. Returns whether there were any. */
static bool choose_more(struct minimizer *m)
{
	size_t count = m->inputs.sources.list.count;
	bool found = false;

	choose_cover(m->sets, count, &m->wanted, m->is_chosen);
	for (size_t i = 0; i < count; i++) {
		if (m->is_chosen[i]) {
			found |= m->sets[i].count != 0;
			m->sets[i].count = 0;
		}
	}
	return found;
}

/*
 * Many counts are differences of counters, which longjmp, fork or a race can make negative, and
 * then runs cancel out. So the subset is added up and checked, and grows until it is right.
 */
static int choose(struct minimizer *m, struct report *report)
{
	enum { MOST_ROUNDS = 32 };

	ARRAY_APPEND(m->wanted, m->whole.items, m->whole.count);
	drop_needless_steps(&m->goals, &m->singly, &m->wanted);
	for (int round = 0; !bitset_is_empty(&m->wanted); round++) {
		if (round == MOST_ROUNDS || !choose_more(m)) {
			memcpy(m->is_chosen, m->is_used,
			       m->inputs.sources.list.count * sizeof(bool));
			break;
		}
		if (find_difference(m, report) < 0)
			return -1;
	}
	return 0;
}

int print_minimized(struct cli *cli, const struct scope *scope, struct coverage *coverage)
{
	const struct sources *sources = &cli->inputs.sources;
	size_t count = sources->list.count;
	struct minimizer m = { .inputs = cli->inputs,
			       .coverage = coverage,
			       .sets = allocate_zeroed(count, sizeof *m.sets),
			       .is_used = allocate_zeroed(count, sizeof(bool)),
			       .is_chosen = allocate_zeroed(count, sizeof(bool)) };
	struct report quiet = { 0 };
	int status = 0;

	m.inputs.done = NULL;
	m.inputs.use = NULL;
	m.inputs.options.max_loss = (struct fraction){ 1, 1 };
	goals_init(&m.goals, scope, coverage);
	find_reached(&m.goals, coverage, &m.whole);
	if (bitset_is_empty(&m.whole))
		report_note(&cli->report, "the inputs cover nothing here, so none is listed");
	else if (each_input(&m.inputs, note_input, &m, &quiet) < 0 || choose(&m, &quiet) < 0)
		status = report_fatal(&cli->report, "%s", quiet.message);
	for (size_t i = 0; i < count; i++) {
		if (status == 0 && m.is_chosen[i])
			status = put_listed_source(&cli->output.buffer, sources->list.items[i],
						   cli->list_form, &cli->report);
		sparse_set_free(&m.sets[i]);
	}
	goals_free(&m.goals);
	free(m.whole.items);
	free(m.singly.items);
	free(m.reached.items);
	free(m.wanted.items);
	free(m.sets);
	free(m.is_used);
	free(m.is_chosen);
	return status;
}
