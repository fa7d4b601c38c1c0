#include "cover/gates.h"

#include <inttypes.h>

#include "cover/summary.h"
#include "driver/messages.h"

static const char *const nouns[PARTS] = { [PART_LINES] = "lines",
					  [PART_BRANCHES] = "branches",
					  [PART_FUNCTIONS] = "functions" };

bool has_gates(const struct cover_request *request)
{
	for (size_t part = 0; part < PARTS; part++)
		if (request->gates[part].numerator)
			return true;
	return false;
}

static int judge(struct fraction gate, struct tally tally, const char *noun, bool is_of_changes)
{
	uint64_t remainder;
	uint64_t needed = multiply_fraction(tally.total, gate, &remainder);

	needed += remainder > 0;
	if (tally.total == 0 && !is_of_changes)
		return cli_fail_gate("--min-%s: there are no %s to judge", noun, noun);
	if (tally.covered >= needed)
		return 0;
	return cli_fail_gate("%" PRIu64 " of %" PRIu64
			     " %s%s are covered (%.2f%%); %g%% requires %" PRIu64,
			     tally.covered, tally.total, is_of_changes ? "changed " : "", noun,
			     percent_covered(tally), fraction_percent(gate), needed);
}

int judge_gates(const struct scope *scope, const struct tally total[PARTS])
{
	const struct cover_request *request = scope->request;
	int status = 0;

	if (has_gates(request) && !scope_has_files(scope))
		return cli_fail_gate("no source file is left to judge");
	for (size_t part = 0; part < PARTS; part++)
		if (request->gates[part].numerator)
			status |= judge(request->gates[part], total[part], nouns[part],
					request->diff != NULL);
	return status;
}
