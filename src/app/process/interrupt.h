/* Ctrl-C, SIGTERM and SIGHUP, turned into a flag so that work can be cleared away before the process ends. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* From here on, these signals only set the flag and break system calls off. One that is being ignored stays so. */
void interrupt_catch(void);

/* Gives the signals their default action back, for a child process. */
void interrupt_reset(void);

bool interrupt_pending(void);

/* Ends the process by the signal that came, as its parent expects. Returns if none did. */
void interrupt_deliver(void);

/* Keeps the signals waiting until interrupt_release. */
void interrupt_hold(sigset_t *before);
void interrupt_release(const sigset_t *before);
