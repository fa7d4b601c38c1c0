/*
 * Replacing a total and deleting its new runs as one step, which outlasts a crash. Each of these
 * is on the disk before the next begins:
 *
 *   1. An empty draft of the total is made beside it.
 *   2. The journal lists the runs.
 *   3. Each run is claimed: renamed, in its own directory, to a name that no other tool reads.
 *   4. The draft is written.
 *   5. The draft is renamed over the total. This is the commit.
 *   6. The claimed runs are deleted.
 *   7. The journal is deleted.
 *
 * So a journal with a draft means that the claimed runs are not counted, and one without, that
 * they are. Functions return 0, or -1 with a failure reported.
 */
#ifndef COLLECT_JOURNAL_H
#define COLLECT_JOURNAL_H

#include "base/arena.h"
#include "base/output.h"

struct claim {
	const char *path, *claimed; /* both absolute */
};

struct journal {
	struct report *report;
	char *total; /* absolute, and no link */
	const char *lock, *draft, *list, *unfinished_list;
	int lock_fd;
	char token[64]; /* how the names of the claims begin; a claim's number follows */
	ARRAY(struct claim) claims;
	struct arena paths;
};

/* Wait until no other process collects into `total`. Always close the journal. */
int journal_open(struct journal *journal, const char *total, struct report *report);
void journal_close(struct journal *journal);

/* Finish or undo what the disk shows, be it this process's work or a dead one's. */
int journal_recover(struct journal *journal);

/* Steps 1 and 2, for the runs that were added. Whatever follows, recover in the end. */
void journal_add(struct journal *journal, const char *path);
int journal_begin(struct journal *journal, struct output *draft);

/* Make a claimed run visible again: under its old name, or a new one if that is taken. */
int journal_give_back(const struct journal *journal, const struct claim *claim);

/* Put the claims and the written draft on the disk, and then take step 5. */
int journal_sync(const struct journal *journal, struct output *draft);
int journal_commit(const struct journal *journal);

#endif
