#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* A new pipe is inherited for a moment, in which no other thread may start a program. */
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

/* A copy that no child inherits, and whose number is none of those that a child is given. */
static int private_copy(int fd)
{
	return fcntl(fd, F_DUPFD_CLOEXEC, PROCESS_EXTRA_FD + 1);
}

static void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

static bool private_pipe(int *reading, int *writing)
{
	int ends[2];

	if (pipe(ends) < 0)
		return false;
	*reading = private_copy(ends[0]);
	close(ends[0]);
	*writing = private_copy(ends[1]);
	close(ends[1]);
	return *reading >= 0 && *writing >= 0;
}

static void close_pipes(const struct process *process)
{
	close_if_open(process->input);
	close_if_open(process->held_end);
	close_if_open(process->output);
	close_if_open(process->errors);
}

/* `given` is by the child's numbers, with -1 for those left alone. Returns 0 or an errno. */
static int spawn(pid_t *id, const struct command *command, const int *given)
{
	posix_spawn_file_actions_t actions;
	int error = posix_spawn_file_actions_init(&actions);

	if (error)
		return error;
	for (int fd = 0; fd <= PROCESS_EXTRA_FD && !error; fd++)
		if (given[fd] >= 0)
			error = posix_spawn_file_actions_adddup2(&actions, given[fd], fd);
	if (!error && command->quiet)
		error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
							 O_WRONLY, 0);
	if (!error)
		error = posix_spawnp(id, command->arguments[0], &actions, NULL, command->arguments,
				     command->environment ? command->environment : environ);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

static bool connect_ends(struct process *process, const struct command *command, int *given)
{
	bool piped = command->input == PROCESS_PIPE;

	if (piped && !private_pipe(&process->held_end, &process->input))
		return false;
	given[STDIN_FILENO] = private_copy(piped ? process->held_end : command->input);
	if (given[STDIN_FILENO] < 0 || !private_pipe(&process->output, &given[STDOUT_FILENO]))
		return false;
	if (command->pipes_errors && !private_pipe(&process->errors, &given[STDERR_FILENO]))
		return false;
	if (command->extra)
		given[PROCESS_EXTRA_FD] = private_copy(*command->extra);
	return !command->extra || given[PROCESS_EXTRA_FD] >= 0;
}

char **process_environment(const char *const *unwanted, char *added)
{
	ARRAY(char *) kept = { 0 };

	for (char **entry = environ; *entry; entry++) {
		const char *const *prefix = unwanted;

		while (*prefix && !bytes_start_with(bytes_of_string(*entry), *prefix))
			prefix++;
		if (!*prefix)
			ARRAY_PUSH(kept, *entry);
	}
	ARRAY_PUSH(kept, added);
	ARRAY_PUSH(kept, NULL);
	return kept.items;
}

int process_start(struct process *process, const struct command *command, struct report *report)
{
	int given[PROCESS_EXTRA_FD + 1] = { -1, -1, -1, -1 };

	*process = (struct process){ .name = excerpt(bytes_of_string(command->arguments[0])),
				     .input = -1,
				     .held_end = -1,
				     .output = -1,
				     .errors = -1 };
	pthread_mutex_lock(&starting);
	int error =
		connect_ends(process, command, given) ? spawn(&process->id, command, given) : errno;

	for (size_t i = 0; i < COUNT_OF(given); i++)
		close_if_open(given[i]);
	pthread_mutex_unlock(&starting);
	if (!error)
		return 0;
	close_pipes(process);
	process->id = 0;
	report_failure(report, FAILURE_FATAL, "cannot run %s: %s", process->name.text,
		       strerror(error));
	errno = error;
	return -1;
}

int process_finish(struct process *process, struct report *report)
{
	const char *name = process->name.text;
	pid_t id = process->id;
	int status;

	if (!id)
		return 0;
	close_pipes(process);
	process->id = 0;
	while (waitpid(id, &status, 0) < 0)
		if (errno != EINTR)
			return report_fatal(report, "%s: %s", name, strerror(errno));
	if (WIFSIGNALED(status))
		return report_fatal(report, "%s was ended by signal %d", name, WTERMSIG(status));
	if (WEXITSTATUS(status))
		return report_fatal(report, "%s exited with status %d", name, WEXITSTATUS(status));
	return 0;
}

void process_abandon(struct process *process)
{
	struct report ignored = { 0 };

	if (process->id)
		kill(process->id, SIGKILL);
	process_finish(process, &ignored);
}
