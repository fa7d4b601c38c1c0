#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"

void descriptor_reserve_standard(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			(void)!open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int descriptor_named(const char *path)
{
	static const char *const standard[] = { "/dev/stdin", "/dev/stdout", "/dev/stderr" };
	static const char *const directories[] = { "/dev/fd/", "/proc/self/fd/" };
	struct bytes text = bytes_of_string(path);
	uint64_t fd;

	for (size_t i = 0; i < COUNT_OF(directories); i++)
		if (bytes_start_with(text, directories[i]) &&
		    parse_decimal(bytes_after(text, strlen(directories[i])), &fd) && fd <= INT_MAX)
			return (int)fd;
	for (size_t i = 0; i < COUNT_OF(standard); i++)
		if (bytes_are(text, standard[i]))
			return (int)i;
	return -1;
}

bool descriptor_allows(int fd, int access)
{
	int flags = fcntl(fd, F_GETFL);

	if (flags >= 0 && ((flags & O_ACCMODE) == access || (flags & O_ACCMODE) == O_RDWR))
		return true;
	errno = EBADF;
	return false;
}

/*
 * After a failed transfer: wait if that helps, and say whether to try again. O_NONBLOCK is not
 * ours to clear, since other processes share it.
 */
static bool may_retry(int fd, short event)
{
	bool would_block = errno == EAGAIN;

	would_block |= errno == EWOULDBLOCK;
	return (would_block && poll(&(struct pollfd){ fd, event, 0 }, 1, -1) >= 0) ||
	       errno == EINTR;
}

ssize_t descriptor_read(int fd, void *data, size_t size)
{
	ssize_t got;

	do
		got = read(fd, data, (size_t)min_u64(size, LARGEST_TRANSFER));
	while (got < 0 && may_retry(fd, POLLIN));
	return got;
}

int descriptor_write(int fd, struct bytes bytes)
{
	while (bytes.len) {
		ssize_t written =
			write(fd, bytes.data, (size_t)min_u64(bytes.len, LARGEST_TRANSFER));

		if (written >= 0)
			bytes = bytes_after(bytes, (size_t)written);
		else if (!may_retry(fd, POLLOUT))
			return errno;
	}
	return 0;
}
