/* Preloaded into Wine, so that a program that has used a Linux OpenCL driver keeps its exit status.
 * This file is built for Linux. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The driver's compiler would replace Wine's handlers with some that serve once. Wine ends its
 * threads by SIGQUIT, which would then end the process. */
int
sigaction (int number, const struct sigaction *action, struct sigaction *old)
{
  __typeof__ (&sigaction) next = dlsym (RTLD_NEXT, "sigaction");

  return next (number, action && (action->sa_flags & SA_RESETHAND) ? NULL : action, old);
}

/* It would also replace a thread's stack for signals, from which Wine's handlers tell the thread.
 */
int
sigaltstack (const stack_t *stack, stack_t *old)
{
  __typeof__ (&sigaltstack) next = dlsym (RTLD_NEXT, "sigaltstack");
  stack_t current;

  next (NULL, &current);
  return next (
      stack && stack->ss_flags == 0 && !(current.ss_flags & SS_DISABLE) ? NULL : stack, old);
}

/* At a process's end, Wine 8 crashes in threads that are slow to tidy up, as those are that have
 * run the driver's compiler. A test can do without the little memory that they would free. */
void
pthread_exit (void *result)
{
  for (;;)
    syscall (SYS_exit, 0);
}

/* The driver's destructors would run while its threads still do. */
void
exit (int status)
{
  fflush (NULL);
  _exit (status);
}
