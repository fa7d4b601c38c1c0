/* The share of the processors that Linux's control groups give a container or a service. */
#ifndef BASE_CGROUP_H
#define BASE_CGROUP_H

/*
 * The tightest CPU quota, in whole processors rounded up, of the groups that the file `membership`
 * lists and of their ancestors, in the hierarchies below `mount`. At most `most`.
 */
unsigned cgroup_processors(const char *membership, const char *mount, unsigned most);

#endif
