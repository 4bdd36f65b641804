#include "base/system/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_THREADS = 64 };

struct loop {
    atomic_size_t next;
    size_t count;
    void (*run)(void *user, size_t index);
    void *user;
};

static void *take_rounds(void *user)
{
    struct loop *loop = user;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++)
        loop->run(loop->user, index);
    return NULL;
}

void parallel_for(size_t count, int threads, void (*run)(void *user, size_t index), void *user)
{
    struct loop loop = {0, count, run, user};
    pthread_t others[MOST_THREADS];
    int started = 0;
    while (started + 1 < threads && (size_t)started + 1 < count && started < MOST_THREADS &&
           pthread_create(&others[started], NULL, take_rounds, &loop) == 0)
        started++;
    take_rounds(&loop);
    while (started > 0)
        pthread_join(others[--started], NULL);
}
