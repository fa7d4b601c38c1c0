#include "driver/input_log.h"

void ledger_init(struct ledger *ledger, const struct inputs *inputs, struct report *report)
{
	*ledger = (struct ledger){ .inputs = inputs, .report = report };
	ledger->outcomes = allocate_zeroed(inputs->sources.list.count, sizeof *ledger->outcomes);
	pthread_mutex_init(&ledger->lock, NULL);
}

void ledger_pass(struct ledger *ledger, size_t count)
{
	ledger->started = ledger->published = ledger->fates[FATE_READ] = count;
	if (ledger->inputs->done)
		*ledger->inputs->done += count;
}

static void hold(void *context, const char *kind, const char *text)
{
	struct outcome *outcome = context;

	ARRAY_PUSH(outcome->messages, (struct held_message){ kind, duplicate_string(text) });
}

bool ledger_start(struct ledger *ledger, size_t *input, struct report *report)
{
	pthread_mutex_lock(&ledger->lock);
	bool more = !ledger->failed && ledger->started < ledger->inputs->sources.list.count;

	*input = more ? ledger->started++ : 0;
	pthread_mutex_unlock(&ledger->lock);
	report->failure = FAILURE_NONE;
	report->warn = hold;
	report->context = &ledger->outcomes[*input];
	return more;
}

static void publish(struct ledger *ledger, const struct outcome *outcome)
{
	struct report *report = ledger->report;

	ledger->fates[outcome->fate]++;
	if (ledger->inputs->done)
		++*ledger->inputs->done;
	for (size_t i = 0; i < outcome->messages.count && !report->failure; i++) {
		const struct held_message *message = &outcome->messages.items[i];

		if (!message->kind)
			report_failure(report, FAILURE_FATAL, "%s", message->text);
		else if (report->warn)
			report->warn(report->context, message->kind, message->text);
	}
}

static enum fate judge(const struct ledger *ledger, size_t input, struct report *report,
		       bool was_empty)
{
	enum damage_policy policy = ledger->inputs->options.damaged;
	const char *path = ledger->inputs->sources.list.items[input].path;
	struct stat file;

	if (was_empty) {
		report_warning(report, "%s: empty; passed over",
			       strcmp(path, "-") ? path : "<stdin>");
		return FATE_EMPTY;
	}
	if (report->failure == FAILURE_NONE)
		return FATE_READ;
	if (report->failure == FAILURE_DAMAGE && policy == DAMAGED_SKIP && stat(path, &file) == 0 &&
	    sources_is_output(&ledger->inputs->sources, &file)) {
		struct report damage = *report;

		report_failure(report, FAILURE_FATAL,
			       "%s; not skipped, since the output would replace it",
			       damage.message);
	}
	if (report->failure == FAILURE_FATAL || policy == DAMAGED_FAIL) {
		hold(report->context, NULL, report->message);
		return FATE_FAILED;
	}
	report_warning(report, "%s; %s", report->message,
		       policy == DAMAGED_SKIP ? "skipped" : "salvaged what is sound");
	return policy == DAMAGED_SKIP ? FATE_SKIPPED : FATE_SALVAGED;
}

void ledger_record(struct ledger *ledger, size_t input, struct report *report, bool was_empty)
{
	enum fate fate = judge(ledger, input, report, was_empty);

	pthread_mutex_lock(&ledger->lock);
	ledger->outcomes[input].fate = fate;
	ledger->failed |= fate == FATE_FAILED;
	while (ledger->published < ledger->started &&
	       ledger->outcomes[ledger->published].fate != FATE_PENDING)
		publish(ledger, &ledger->outcomes[ledger->published++]);
	pthread_mutex_unlock(&ledger->lock);
}

const char closing_kind[] = "%zu input%s: %zu read, %zu empty, %zu skipped, %zu salvaged";

static int check_loss(const struct ledger *ledger)
{
	const size_t *fates = ledger->fates;
	size_t lost = ledger->published - fates[FATE_READ];

	if (lost)
		report_warning(ledger->report, closing_kind, ledger->published,
			       plural(ledger->published), fates[FATE_READ], fates[FATE_EMPTY],
			       fates[FATE_SKIPPED], fates[FATE_SALVAGED]);

	if (ledger->inputs->options.needs_survivor && fates[FATE_SKIPPED] == ledger->published)
		return report_fatal(ledger->report, "every input is damaged");
	if (lost <= multiply_fraction(ledger->published, ledger->inputs->options.max_loss, NULL))
		return 0;
	return report_fatal(
		ledger->report,
		"%zu of %zu inputs were damaged or empty, which is more than --max-loss "
		"allows",
		lost, ledger->published);
}

int ledger_close(struct ledger *ledger)
{
	int status = ledger->failed ? -1 : check_loss(ledger);

	for (size_t input = 0; input < ledger->started; input++) {
		struct outcome *outcome = &ledger->outcomes[input];

		for (size_t i = 0; i < outcome->messages.count; i++)
			free(outcome->messages.items[i].text);
		free(outcome->messages.items);
	}
	free(ledger->outcomes);
	pthread_mutex_destroy(&ledger->lock);
	return status;
}
