#include "driver/input_log.h"

#include <stdio.h>

#include "base/threads.h"

void input_log_init(struct input_log *log, const struct inputs *inputs, size_t done,
		    struct report *report)
{
	*log = (struct input_log){ .inputs = inputs,
				   .report = report,
				   .unread = spans_over(done, inputs->sources.list.count),
				   .published = done,
				   .results[INPUT_READ] = done };
	if (inputs->done)
		*inputs->done += done;
	log->statuses = allocate_zeroed(inputs->sources.list.count, sizeof *log->statuses);
	pthread_mutex_init(&log->lock, NULL);
}

static void hold(void *context, const struct warning *warning)
{
	struct input_status *status = context;

	ARRAY_PUSH(status->warnings, (struct warning){ warning->kind, warning->format,
						       duplicate_string(warning->text) });
}

bool input_log_start(struct input_log *log, size_t *span, size_t *input, struct report *report)
{
	lock_eagerly(&log->lock);
	bool more = spans_take(&log->unread, span, input);

	pthread_mutex_unlock(&log->lock);
	if (!more)
		return false;
	report->failure = FAILURE_NONE;
	report->input = NULL;
	report->warn = hold;
	report->context = &log->statuses[*input];
	return true;
}

void input_log_fail(struct input_log *log, size_t input)
{
	lock_eagerly(&log->lock);
	log->failed = true;
	spans_cut(&log->unread, input);
	pthread_mutex_unlock(&log->lock);
}

static void pass_warnings(const struct input_status *status, struct report *report)
{
	for (size_t i = 0; i < status->warnings.count && !report->failure && report->warn; i++)
		report->warn(report->context, &status->warnings.items[i]);
}

void input_log_repeat_warnings(const struct input_log *log, struct report *report)
{
	for (size_t input = 0; input < log->published; input++)
		pass_warnings(&log->statuses[input], report);
}

static void publish(struct input_log *log, const struct input_status *status)
{
	struct report *report = log->report;

	log->results[status->result]++;
	pass_warnings(status, report);
	if (status->failure)
		report_failure(report, FAILURE_FATAL, "%s", status->failure);
}

static bool is_output(const struct input_log *log, size_t input)
{
	const struct sources *sources = &log->inputs->sources;
	struct stat file;

	return stat(sources->list.items[input].path, &file) == 0 &&
	       sources_is_output(sources, &file);
}

static enum input_result judge_other_build(const struct input_log *log, size_t input,
					   struct report *report, const struct build_match *builds)
{
	const char *path = log->inputs->sources.list.items[input].path;
	enum input_result result = INPUT_FAILED;
	struct buffer text = { 0 };

	put_other_build(&text, input_name(path), builds);
	if (log->inputs->options.other_builds == OTHER_BUILDS_SKIP) {
		if (is_output(log, input))
			put_string(&text, "; not skipped, since the output would replace it");
		else
			result = INPUT_OTHER_BUILD;
	}
	if (result == INPUT_FAILED)
		log->statuses[input].failure = duplicate_string(buffer_string(&text));
	else
		report_warning(report, "%s; skipped", buffer_string(&text));
	buffer_free(&text);
	return result;
}

static enum input_result judge(const struct input_log *log, size_t input, struct report *report,
			       const struct profile_file *from)
{
	enum damage_policy policy = from->policy;
	bool asked_for_salvage = log->inputs->options.damaged == DAMAGED_SALVAGE;
	const char *path = log->inputs->sources.list.items[input].path;

	if (from->format == &empty_format) {
		report_warning(report, "%s: empty; ignored", input_name(path));
		return INPUT_EMPTY;
	}
	if (report->failure == FAILURE_NONE)
		return INPUT_READ;
	if (report->failure == FAILURE_DAMAGE && policy != DAMAGED_FAIL && !asked_for_salvage &&
	    is_output(log, input)) {
		struct report damage = *report;

		report_failure(report, FAILURE_FATAL,
			       "%s; not skipped, since the output would replace it",
			       damage.message);
	}
	if (report->failure == FAILURE_DAMAGE && policy == DAMAGED_FAIL &&
	    reports_truncation(report)) {
		struct report damage = *report;

		report_failure(report, FAILURE_FATAL, "%s; to go on, use --damaged=skip or salvage",
			       damage.message);
	}
	if (report->failure == FAILURE_FATAL || policy == DAMAGED_FAIL) {
		log->statuses[input].failure = duplicate_string(report->message);
		return INPUT_FAILED;
	}
	report_warning(report, "%s; %s", report->message,
		       policy == DAMAGED_SKIP ? "skipped" : "salvaged any intact records");
	return policy == DAMAGED_SKIP ? INPUT_SKIPPED : INPUT_SALVAGED;
}

void input_log_end(struct input_log *log, size_t input, struct report *report,
		   const struct profile_file *file)
{
	enum input_result result = is_unwanted_build(file->builds)
					   ? judge_other_build(log, input, report, file->builds)
					   : judge(log, input, report, file);

	if (result == INPUT_FAILED)
		input_log_fail(log, input);
	lock_eagerly(&log->lock);
	log->statuses[input].result = result;
	if (log->inputs->done)
		++*log->inputs->done;
	while (log->published < log->inputs->sources.list.count &&
	       log->statuses[log->published].result != INPUT_PENDING)
		publish(log, &log->statuses[log->published++]);
	pthread_mutex_unlock(&log->lock);
}

static int check_loss(const struct input_log *log)
{
	const size_t *results = log->results;
	size_t lost = log->published - results[INPUT_READ];
	char others[64] = "";

	if (results[INPUT_OTHER_BUILD])
		snprintf(others, sizeof others, ", %zu of another build",
			 results[INPUT_OTHER_BUILD]);
	if (lost)
		report_warning_of(log->report, WARNING_INPUT_TOTALS,
				  "%zu input%s: %zu read, %zu empty, %zu skipped, %zu salvaged%s",
				  log->published, plural(log->published), results[INPUT_READ],
				  results[INPUT_EMPTY], results[INPUT_SKIPPED],
				  results[INPUT_SALVAGED], others);

	if (log->inputs->options.needs_survivor &&
	    results[INPUT_SKIPPED] + results[INPUT_SALVAGED] == log->published)
		return report_fatal(log->report, "every input is damaged");
	if (lost <= multiply_fraction(log->published, log->inputs->options.max_loss, NULL))
		return 0;
	return report_fatal(log->report,
			    "%zu of %zu inputs were %s, which is more than --max-loss "
			    "allows",
			    lost, log->published,
			    others[0] ? "damaged, empty or of another build" : "damaged or empty");
}

int input_log_close(struct input_log *log)
{
	bool failed = log->failed || check_loss(log) < 0;

	for (size_t input = 0; input < log->inputs->sources.list.count; input++) {
		struct input_status *status = &log->statuses[input];

		for (size_t i = 0; i < status->warnings.count; i++)
			free((char *)status->warnings.items[i].text);
		free(status->warnings.items);
		free(status->failure);
	}
	free(log->statuses);
	free(log->unread.items);
	pthread_mutex_destroy(&log->lock);
	return failed ? -1 : 0;
}
