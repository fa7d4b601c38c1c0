#include "collect/collect.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "collect/activity.h"
#include "collect/journal.h"
#include "collect/scan.h"

/* What an attempt comes to, besides 0 and -1, if a writer had got at a claimed run. */
enum { DISTURBED = 1, MOST_ATTEMPTS = 5 };

struct collector {
	struct cli *cli;
	const struct collection *job;
	struct journal journal;
	struct report report; /* passes warnings on to that of `cli` */
	struct write_options wanted;
	bool has_total;
	run_list runs; /* numbered as the claims are; those still claimed are `is_finished` */
	size_t stuck;  /* runs that could not be claimed */
	struct profile *sum;
};

/* Messages know a claimed run by the name that it had. */
static void name_runs(const struct collector *c, char *out, const char *text)
{
	const struct journal *journal = &c->journal;
	struct buffer named = { 0 };

	for (const char *at; journal->token[0] && (at = strstr(text, journal->token));) {
		char *end;
		size_t number = strtoul(at + strlen(journal->token), &end, 10);

		if (number >= c->runs.count)
			break;
		const char *claimed = journal->claims.items[number].claimed;

		if ((size_t)(end - text) < strlen(claimed))
			break;
		put_bytes(&named, bytes_of(text, (size_t)(end - text) - strlen(claimed)));
		put_string(&named, c->runs.items[number].name);
		text = end;
	}
	put_string(&named, text);
	snprintf(out, MESSAGE_SIZE, "%s", buffer_string(&named));
	buffer_free(&named);
}

/* Under --strict the process must not end at once, since it has runs to give back. */
static void pass_warning(void *context, const struct warning *warning)
{
	struct collector *c = context;
	struct report *outer = &c->cli->report;
	char text[MESSAGE_SIZE];

	name_runs(c, text, warning->text);
	if (c->cli->strict && warning->kind != WARNING_NOTE)
		report_failure(&c->report, FAILURE_FATAL, "%s", text);
	else
		outer->warn(outer->context,
			    &(struct warning){ warning->kind, warning->format, text });
}

struct first_function {
	struct sink sink;
	struct kinds *kinds;
	struct input_pos pos;
};

static int stop_at_function(struct sink *sink, const struct record *record, struct report *report)
{
	const struct first_function *first = (struct first_function *)sink;

	if (record->type != RECORD_FUNC)
		return 0;
	kinds_note_func(first->kinds, &record->traits, &first->pos);
	return report_fatal(report, "one function shows the kind of all");
}

/* Learn the version and the kind of the total. The merge will find any damage further on. */
static int inspect_total(struct collector *c, struct kinds *kinds)
{
	const char *total = c->job->total;
	struct first_function first = { { .put = stop_at_function, .resolves_hashes = true },
					kinds,
					{ 0, total, 0 } };
	struct profile_file file = { .refuses_compressed = true };
	struct report own = { 0 };

	if (profile_file_open(&file, total, DAMAGED_FAIL, &own) < 0 &&
	    own.failure == FAILURE_FATAL) {
		report_failure(&c->report, FAILURE_FATAL, "%s", own.message);
	} else if (file.format != &indexed_format) {
		report_failure(&c->report, FAILURE_FATAL,
			       "%s: the total must be an indexed profile, uncompressed", total);
	} else {
		c->wanted.former_version = (uint32_t)version_word(input_bytes(&file.in));
		profile_file_read(&file,
				  (struct reading){ .sink = &first.sink, .failure_discards = true },
				  1);
	}
	profile_file_close(&file);
	profile_file_free(&file);
	return c->report.failure ? -1 : 0;
}

static int find_runs(struct collector *c)
{
	struct inputs *inputs = &c->cli->inputs;
	struct sources *sources = &inputs->sources;
	struct kinds kinds = { 0 };

	sources->is_spool = true;
	sources->list.count = 0;
	if (stat(c->job->total, &sources->output) < 0) {
		if (errno != ENOENT)
			return report_fatal(&c->report, "%s: %s", c->job->total, strerror(errno));
		sources->output = (struct stat){ 0 };
	}
	c->has_total = sources->output.st_size > 0;
	for (size_t i = 0; i < c->job->directories.count; i++)
		if (sources_add(sources, (struct source){ c->job->directories.items[i], 1 },
				&c->report) < 0)
			return -1;
	if (sources->list.count && (!c->has_total || inspect_total(c, &kinds) == 0))
		scan_runs(inputs, &kinds, &c->runs, &c->report);
	kinds_free(&kinds);
	return c->report.failure ? -1 : 0;
}

static bool is_at_rest(const char *path, const struct found_run *run)
{
	return writers_of(path) != WRITERS_SOME && is_unchanged(path, &run->file);
}

/* Once a run has lost its name no program can open it, so what is found then stays true. */
static int claim_runs(struct collector *c, struct sources *claimed)
{
	for (size_t i = 0; i < c->runs.count; i++) {
		const struct claim *claim = &c->journal.claims.items[i];
		struct found_run *run = &c->runs.items[i];

		run->is_finished = false;
		if (!is_unchanged(claim->path, &run->file))
			continue;
		if (rename(claim->path, claim->claimed) < 0) {
			if (errno == ENOENT)
				continue;
			c->stuck++;
			report_warning(&c->report,
				       "%s: not counted, since it cannot be removed: %s", run->name,
				       strerror(errno));
		} else if (is_at_rest(claim->claimed, run)) {
			run->is_finished = true;
			ARRAY_PUSH(claimed->list, (struct source){ claim->claimed, 1 });
		} else if (journal_give_back(&c->journal, claim) < 0) {
			return -1;
		}
	}
	return c->report.failure ? -1 : 0;
}

/* Where writers cannot be seen, give one that was caught in the act the time to show itself. */
static void wait_for_unseen_writers(const struct collector *c)
{
	for (size_t i = 0; i < c->runs.count; i++) {
		const struct found_run *run = &c->runs.items[i];

		if (run->is_finished && run->may_have_writers &&
		    time(NULL) - run->file.st_mtime < 10) {
			sleep(1);
			return;
		}
	}
}

/* An open() may have been under way during the rename. */
static bool were_claims_disturbed(const struct collector *c)
{
	struct keyset mapped = { 0 };
	bool disturbed = false;

	wait_for_unseen_writers(c);
	find_mapped_files(&mapped);
	for (size_t i = 0; i < c->runs.count && !disturbed; i++) {
		const struct claim *claim = &c->journal.claims.items[i];
		const struct found_run *run = &c->runs.items[i];

		disturbed = run->is_finished && (!is_at_rest(claim->claimed, run) ||
						 is_mapped(&mapped, claim->claimed, &run->file) ||
						 is_mapped(&mapped, claim->path, &run->file));
	}
	keyset_free(&mapped);
	return disturbed;
}

static int write_draft(struct collector *c, struct inputs *inputs, struct output *draft)
{
	/* All that is claimed will be deleted, so none of it may be passed over. */
	inputs->options.max_loss = (struct fraction){ 0, 1 };
	c->sum = merge_inputs(inputs, &c->report);
	if (!c->sum || write_profile(c->sum, &c->wanted, draft, &c->report) < 0 ||
	    inputs_check_programs(inputs, &c->report) < 0 || c->report.failure)
		return -1;
	profile_note_partly_cold(c->sum, &c->report);
	return journal_sync(&c->journal, draft);
}

static int add_runs(struct collector *c, struct output *draft)
{
	struct inputs inputs = c->cli->inputs;

	for (size_t i = 0; i < c->runs.count; i++)
		journal_add(&c->journal, c->runs.items[i].path);
	if (journal_begin(&c->journal, draft) < 0)
		return -1;
	inputs.sources = (struct sources){ .output = inputs.sources.output };
	if (c->has_total)
		ARRAY_PUSH(inputs.sources.list, (struct source){ c->job->total, 1 });
	int status = claim_runs(c, &inputs.sources);

	if (status == 0 && inputs.sources.list.count > c->has_total) {
		status = write_draft(c, &inputs, draft);
		if (were_claims_disturbed(c))
			status = DISTURBED;
		else if (status == 0)
			status = journal_commit(&c->journal);
	}
	sources_free(&inputs.sources);
	return status;
}

static int attempt(struct collector *c)
{
	struct output draft = { .name = c->job->total, .fd = -1 };
	int status = find_runs(c);
	char message[MESSAGE_SIZE];

	c->stuck = 0;
	if (status == 0 && c->runs.count)
		status = add_runs(c, &draft);
	if (status < 0) {
		name_runs(c, message, c->report.message);
		report_failure(&c->cli->report, FAILURE_FATAL, "%s", message);
	}
	c->report.failure = FAILURE_NONE;
	if (draft.fd >= 0)
		close(draft.fd);
	output_free(&draft);
	if (journal_recover(&c->journal) < 0)
		status = -1;
	if (c->sum)
		profile_free(c->sum);
	c->sum = NULL;
	run_list_free(&c->runs);
	c->runs = (run_list){ 0 };
	return status;
}

static int check_operands(const struct collection *job, struct report *report)
{
	struct stat file;

	if (stat(job->total, &file) == 0 && !S_ISREG(file.st_mode))
		return report_fatal(report, "%s: the total must be a regular file", job->total);
	for (size_t i = 0; i < job->directories.count; i++) {
		const char *path = job->directories.items[i];
		int error = stat(path, &file) < 0 ? errno : S_ISDIR(file.st_mode) ? 0 : ENOTDIR;

		if (error)
			return report_fatal(report, "%s: %s", path, strerror(error));
	}
	return report->failure ? -1 : 0;
}

int collect(struct cli *cli, const struct collection *collection)
{
	struct collector c = { .cli = cli,
			       .job = collection,
			       .report = { .warn = pass_warning, .context = &c },
			       .wanted = collection->wanted };
	int status = -1;

	if (check_operands(collection, &cli->report) < 0)
		return -1;
	if (journal_open(&c.journal, collection->total, &c.report) == 0 &&
	    journal_recover(&c.journal) == 0)
		status = DISTURBED;
	for (int i = 0; i < MOST_ATTEMPTS && status == DISTURBED; i++)
		status = attempt(&c);
	journal_close(&c.journal);
	if (status == DISTURBED)
		return report_fatal(&cli->report, "the runs kept changing; none was added");
	if (status < 0)
		return report_fatal(&cli->report, "%s", c.report.message);
	if (c.stuck)
		return report_fatal(&cli->report, "%zu run%s could not be collected", c.stuck,
				    plural(c.stuck));
	return 0;
}
