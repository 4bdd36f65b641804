#include "app/process/interrupt.h"

#include <stddef.h>

#include "base/memory.h"

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received;

static void remember(int number)
{
    received = number;
}

void interrupt_catch(void)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = remember}, NULL);
    }
}

void interrupt_reset(void)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signal(signals[i], SIG_DFL) == SIG_IGN && signals[i] != SIGTERM)
            signal(signals[i], SIG_IGN);
}

bool interrupt_pending(void)
{
    return received != 0;
}

void interrupt_deliver(void)
{
    if (received) {
        signal(received, SIG_DFL);
        raise(received);
    }
}

void interrupt_hold(sigset_t *before)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&held, signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, before);
}

void interrupt_release(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}
